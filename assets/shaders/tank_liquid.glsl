// The liquid seen through its surface (SURFACE) or through the glass. The floor is traced, and
// submerged bodies are looked up in their layer.

varying vec3 v_position;

#ifdef VERTEX
void main() {
    v_position = position;
    gl_Position = projection * vec4(position, 1.0);
}
#else
vec3 over_bodies(vec3 light, vec4 body) {
    vec3 shown = sqrt(light) * (1.0 - body.a) + body.rgb;
    return shown * shown;
}

void main() {
    vec3 p = v_position;
    float away = length(p - eye);
    vec3 ray = (p - eye) / away;
    float dry;
    vec4 body = bodies_at(gl_FragCoord.xy, dry);

#ifdef SURFACE
    vec4 wave = wave_at(p.xz);
    vec4 ripple = texture2D(ripples, p.xz * 1.5 + drift.xy + wave.xy * 0.1);
    vec4 second = texture2D(ripples, p.zx * 3.1 + drift.zw * 2.0);
    vec2 fine = ripple.xy + second.yx - 1.0;
    // Gentle slopes are steepened, so that a dying wave can still be followed.
    float steepness = length(wave.xy);
    vec2 slope = wave.xy * (1.0 + 0.3 / (0.1 + steepness)) + fine * (0.045 + min(steepness, 0.15)) * wetness;
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    vec3 bent = refract(ray, normal, 0.75);
    float path = p.y / max(-bent.y, 0.2);
    vec3 light = through_liquid(floor_at(p.xz + bent.xz * path, pixel * away * 1.6) * 0.95, 0.0, p.y * 0.8, path * 0.9, 0.1 * wetness);

    vec2 ahead = normalize(ray.xz + 1e-6);
    vec2 tilt = vec2(dot(slope, vec2(-ahead.y, ahead.x)), dot(slope, ahead));
    float dry_there;
    vec4 there = bodies_at(gl_FragCoord.xy + floor(tilt * (0.035 / (pixel * away)) + 0.5), dry_there);
    light = over_bodies(light, mix(there, body * (1.0 - dry), dry_there));
    // Faces toward the light are brighter, and so are crests, which it shines through.
    light *= 1.0 - 1.1 * clamp(tilt.y + 0.8 * tilt.x - 8.0 * wave.z, -0.6, 0.4);
    // What floats shades the liquid around it.
    vec4 map = texture2D(light_map, light_place(p));
    float shade = map.a * smoothstep(-0.08, -0.02, map.g / (map.a + 1e-3) * 2.0 * tank.y - tops.z);
    light *= 1.0 - 0.4 * shade;

    // The mirror image of a clouded ceiling, and of a low lamp that only a tilted patch catches.
    vec3 mirrored = reflect(ray, normal);
    float rise = abs(mirrored.y), aside = dot(mirrored.xz, vec2(-ahead.y, ahead.x)) + 0.35 * dot(p.xz, vec2(-ahead.y, ahead.x));
    float grazing = 1.0 - abs(dot(ray, normal));
    float fresnel = mix(0.025 + 0.8 * grazing * grazing * grazing * grazing * grazing, 0.85, metal);
    float cloud = smoothstep(0.34, 0.04, length(vec2(aside + 0.1, (rise - 0.3) * 3.2)));
    vec3 sky = mix(vec3(0.0, 0.14, 0.32), vec3(0.3, 0.9, 1.3), rise) + cloud * vec3(1.0, 1.7, 1.9);
    sky = mix(mix(sky, sky.g * (glow2 * 2.0 + 0.2), min(glow2.r * 2.0, 1.0)), vec3(0.5, 0.52, 0.56) * sky.g + 0.08, metal);
    light = mix(light, sky, fresnel * (1.0 - 0.6 * shade) * wetness);
    float glint = length(vec2(aside - 0.2, rise - 0.68) + (second.xy - 0.5) * 0.22);
    light += (smoothstep(0.055, 0.02, glint) + 0.25 * smoothstep(0.22, 0.0, glint)) * (1.0 - shade) * wetness * vec3(0.9, 1.0, 0.95);
    float foam = smoothstep(0.0, 0.5, wave.w * 1.3 - second.w);
    light = mix(light, vec3(0.8, 0.86, 0.88) + 0.2 * glow2, foam * 0.85);
#else
    vec2 to_glass = (tank.xz - p.xz * sign(ray.xz)) / max(abs(ray.xz), 1e-4);
    float to_wall = min(to_glass.x, to_glass.y);
    float to_floor = p.y / max(-ray.y, 1e-3);
    float to_surface = max(tops.z - p.y, 0.0) / max(ray.y, 1e-4) + step(ray.y, 0.0) * 9.0;
    float path = min(min(to_wall, to_floor), to_surface);
    vec3 end = p + ray * path;
    // The far glass shows the dim room, and faintly mirrors the floor.
    float beyond = clamp((to_floor - to_wall) * abs(ray.y) / (pixel * away), 0.0, 1.0);
    float mirror = 0.3 / (1.0 + 200.0 * end.y * end.y);
    vec3 light = floor_at(p.xz + ray.xz * min(min(to_floor, to_surface), 4.0), pixel * (away + to_floor));
    vec3 underside = vec3(0.1, 0.16, 0.2) + 0.6 * light;
    light = mix(light, mix(vec3(0.03, 0.08, 0.14), light, mirror), beyond);
    light = mix(light, underside, step(to_surface, path));
    #ifdef LAYERED
    light = through_liquid(light, end.y, p.y, path, 0.0);
    // The boundaries between layers show as pale sheets, on which things can be seen to rest.
    vec2 crossed = clamp((tops.xy - end.y) / (pixel * away), 0.0, 1.0) * step(tops.xy, vec2(p.y));
    light += 0.1 * (crossed.x + crossed.y);
    // Each layer's own colour must stay plain, whatever lies behind it.
    light = through_liquid(light, p.y, p.y, 0.0, 0.3);
#else
    light = through_liquid(light, end.y, p.y, path, 0.1);
#endif
    // Shafts of sunlight, strongest under the surface.
    vec4 shaft = texture2D(light_map, 0.5 + vec2(0.3, 0.25) * (p.xz + vec2(0.3, 0.0) * (p.y - 0.5 * tops.z)) / tank.xz);
    light *= 1.0 + (shaft.b - 0.25) * (0.7 - 0.5 * glow2.r) * (1.0 - metal) * p.y / tops.z;
    light = over_bodies(light, body * (1.0 - dry));
#endif
    gl_FragColor = display(light, 1.0);
}
#endif
