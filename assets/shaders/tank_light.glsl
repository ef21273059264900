// The light map. Red: the root of the sunlight on the floor, with caustics and shadows. Green: the
// height of what casts the shadow, times its cover. Blue: caustics alone. Alpha: the shadow's cover.

varying vec2 v_place;

#ifdef VERTEX
void main() {
    v_place = position.xy * 0.5 + 0.5;
    gl_Position = vec4(position.xy, 0.0, 1.0);
}
#else
void main() {
    vec2 xz = (v_place * 2.0 - 1.0) * tank.xz;
    vec2 entry = xz + SUN.xz / SUN.y * tops.z * 0.5;
    vec4 wave = wave_at(entry);
    // A crest is a lens that gathers light.
    float bend = (wave_at(entry + vec2(wave_cell.x, 0.0)).x - wave.x) / wave_cell.x
        + (wave_at(entry + vec2(0.0, wave_cell.y)).y - wave.y) / wave_cell.y;
    float focus = 1.0 - clamp(bend * tops.z * 0.5, -1.3, 0.55);

    // Ripples too fine to simulate weave the net of light, and the real waves pull it about.
    vec2 moved = xz + wave.xy * tops.z * 0.3;
    vec4 first = texture2D(ripples, moved * 1.5 + drift.xy);
    vec2 wobble = first.xy - 0.5;
    vec4 second = texture2D(ripples, moved.yx * 1.9 + drift.zw + wobble * 0.04);
    float net = texture2D(ripples, moved * 1.7 - drift.yz + (second.xy - 0.5) * 0.045).z;
    float caustics = mix(1.0, (0.42 + 2.2 * net + 0.9 * second.z) * focus, wetness);

    vec2 centre = v_place + (wobble * 0.009 + wave.xy * 0.04) * wetness;
    vec2 a = shadow_texel * vec2(1.2, 0.5), b = shadow_texel * vec2(-0.5, 1.2);
    vec4 shadow = 0.25 * (texture2D(bodies, centre + a) + texture2D(bodies, centre - a)
        + texture2D(bodies, centre + b) + texture2D(bodies, centre - b));
    gl_FragColor = vec4(sqrt(caustics * (1.0 - 0.92 * shadow.a) * 0.25), shadow.g, caustics * 0.25, shadow.a);
}
#endif
