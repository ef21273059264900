// The ground in a pool of light, fading into the room. A vertex's position is its clip coordinates.

varying vec3 v_ray;
varying vec3 v_room;

#ifdef VERTEX
void main() {
    v_ray = ray;
    v_room = mix(vec3(0.02, 0.042, 0.075), vec3(0.003, 0.006, 0.017), smoothstep(0.0, 1.5, length(position.xy - vec2(0.0, 0.1))));
    gl_Position = vec4(position.xy, 0.0, 1.0);
}
#else
void main() {
    float reach = eye.y / max(-v_ray.y, 1e-3);
    vec3 p = vec3(eye.x + v_ray.x * reach, 0.0, eye.z + v_ray.z * reach);
    float pool = 1.0 / (1.0 + 0.9 * dot(p, p));
    pool *= pool * step(v_ray.y, -1e-3);

    vec2 cell = abs(fract(p.xz * tiles * 0.25 + 0.5) - 0.5) * 4.0 / (tiles * pixel * reach);
    float grid = clamp(1.0 - min(cell.x, cell.y * max(-v_ray.y, 0.1)), 0.0, 1.0);
    float gap = length(max(abs(p.xz) - tank.xz, 0.0));
    float spill = 1.0 / (1.0 + gap * 9.0);
    vec2 place = light_place(p);
    float shadow = texture2D(light_map, place).a * step(max(abs(place.x - 0.5), abs(place.y - 0.5)), 0.495);
    vec3 ground = vec3(0.05, 0.07, 0.1) * (1.0 + 0.45 * grid) + glow2 * spill * spill * 0.4 * wetness;
    float contact = 1.0 - 0.75 / (1.0 + gap * 90.0) * step(v_ray.y, 0.0);
    gl_FragColor = display((v_room + ground * pool) * contact * (1.0 - 0.55 * shadow * min(pool * 3.0, 1.0)), 1.0);
}
#endif
