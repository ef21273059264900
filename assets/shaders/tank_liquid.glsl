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
    vec2 fine = ripple.xy + texture2D(ripples, p.zx * 1.9 + drift.zw).yx - 1.0;
    // Gentle slopes are steepened, so that a dying wave can still be followed.
    float steepness = length(wave.xy);
    vec2 slope = wave.xy * (1.0 + 0.3 / (0.12 + steepness)) + fine * (0.028 + 0.5 * min(steepness, 0.2)) * wetness;
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    vec3 bent = refract(ray, normal, 0.75);
    float path = p.y / max(-bent.y, 0.2);
    vec3 light = through_liquid(floor_at(p.xz + bent.xz * path, pixel * away * 1.6), 0.0, p.y, path, 0.1 * wetness);

    vec2 ahead = normalize(ray.xz + 1e-6);
    vec2 tilt = vec2(dot(slope, vec2(-ahead.y, ahead.x)), dot(slope, ahead));
    float dry_there;
    vec4 there = bodies_at(gl_FragCoord.xy + floor(tilt * (0.035 / (pixel * away)) + 0.5), dry_there);
    light = over_bodies(light, mix(there, body * (1.0 - dry), dry_there));
    light *= 1.0 - 0.9 * clamp(tilt.y + 0.5 * tilt.x, -0.5, 0.5);

    vec3 mirrored = reflect(ray, normal);
    mirrored.y = abs(mirrored.y);
    float grazing = 1.0 - abs(dot(ray, normal));
    float fresnel = mix(0.02 + 0.7 * grazing * grazing * grazing * grazing * grazing, 0.85, metal);
    vec3 sky = surroundings(mirrored);
    light = mix(light, mix(sky * mix(vec3(1.0), glow2 * 3.0, 0.3) * 1.3, vec3(dot(sky, vec3(0.4))), metal), fresnel);
    // A low lamp beyond the tank, which only a tilted patch of the surface catches.
    float glint = max(dot(mirrored, normalize(vec3(ahead.x - 0.25 * ahead.y, 0.85, ahead.y + 0.25 * ahead.x))), 0.0);
    light += smoothstep(0.985, 0.999, glint) * vec3(0.9, 0.85, 0.7);
    float foam = smoothstep(0.0, 0.5, wave.w * 1.3 - ripple.w);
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
    vec3 light = floor_at(p.xz + ray.xz * min(to_floor, 4.0), pixel * (away + to_floor));
    light = mix(light, mix(vec3(0.03, 0.08, 0.14), light, mirror), beyond);
    light = mix(light, vec3(0.5, 0.6, 0.65), step(to_surface, path));
    light = through_liquid(light, end.y, p.y, path, 0.1);
    // Shafts of sunlight, strongest under the surface.
    vec4 shaft = texture2D(light_map, 0.5 + vec2(0.3, 0.25) * (p.xz + vec2(0.3, 0.0) * (p.y - 0.5 * tops.z)) / tank.xz);
    light *= 1.0 + (shaft.b - 0.25) * 0.7 * p.y / tops.z;
    light = over_bodies(light, body * (1.0 - dry));
#endif
    gl_FragColor = display(light, 1.0);
}
#endif
