// A planet, a ringed planet (RINGS) or a star (STAR), traced on a square that faces the eye.
// Lengths are in radii, with the centre at the origin and the eye at z = 1 / nearness.

varying vec2 v_at;

#ifdef VERTEX
void main() {
    v_at = at;
    gl_Position = clip;
}
#else
const float PI = 3.14159265;

vec3 in_body(vec3 v) {
    return vec3(dot(v, body_x), dot(v, body_y), dot(v, body_z));
}

vec4 surface_at(vec3 normal) {
    vec3 n = in_body(normal);
    return texture2D(surface, vec2(atan(n.y, n.x) / (2.0 * PI), 0.5 + 0.498 * asin(clamp(n.z, -1.0, 1.0)) * 2.0 / PI));
}

#ifdef RINGS
// How much light the rings stop at a distance from the centre. Fine bands show only when large.
float ring_cover(float r, float blur) {
    float span = smoothstep(1.22 - blur, 1.26 + blur, r) * smoothstep(-2.28 - blur, -2.26 + blur, -r);
    float division = smoothstep(0.025, 0.04 + blur, abs(r - 1.985));
    float bands = 0.05 * sin(r * 47.0) + 0.04 * sin(r * 113.0) + 0.03 * sin(r * 271.0);
    float density = 0.3 + 0.6 * smoothstep(1.48, 1.58, r) - 0.25 * step(1.985, r);
    return span * mix(0.12, 1.0, division) * (density + bands * clamp(1.0 - blur * 40.0, 0.0, 1.0));
}
#endif

void main() {
    // The ray's nearest approach to the centre, in a form that stays exact for a far eye.
    vec3 ray = normalize(vec3(v_at * nearness, -1.0));
    vec3 nearest = vec3(v_at, dot(v_at, v_at) * nearness) * ray.z * ray.z;
    float miss = length(nearest);
    float facing = sqrt(max(1.0 - miss * miss, 0.0));
    vec3 normal = normalize(nearest - ray * facing);
    float cover = clamp((1.0 - miss) / pixel + 0.5, 0.0, 1.0);
    float height = max(miss - 1.0, 0.0);

#ifdef STAR
    vec3 grain = surface_at(normal).rgb * 2.0;
    vec3 disc = mix(tint * tint * 0.5 + tint * 0.5, vec3(1.0, 0.98, 0.9), facing * 0.85) * grain + 0.1;
    // Streamers: the surface's pattern, carried outward from the limb.
    float streamers = 1.0 + (surface_at(normal).a - 0.5) * 2.2 * min(height * 2.0, 1.0);
    float fade = max(1.0 - height / (reach - 1.0), 0.0);
    float inner = 1.0 / (1.0 + height * 5.0);
    float outer = streamers * fade * fade / (1.0 + height * 1.1);
    vec3 corona = mix(tint, vec3(1.0), 0.25) * inner * inner * 0.65 * fade + tint * tint * outer * 0.5;
    vec4 colour = mix(vec4(corona, 0.0), vec4(disc, 1.0), cover);
#else
    vec4 ground = surface_at(normal);
    float sun = dot(normal, light);
    float day = smoothstep(-0.08, 0.22, sun) * (0.5 + night + 0.5 * max(sun, 0.0));
    vec3 halfway = normalize(light - ray);
    float glint = max(dot(normal, halfway), 0.0);
    glint *= glint; glint *= glint; glint *= glint; glint *= glint; glint *= glint; glint *= glint;
#ifdef RINGS
    float to_rings = -dot(normal, body_z) / dot(light, body_z);
    day *= 1.0 - 0.7 * step(0.0, to_rings) * ring_cover(min(length(normal + light * to_rings), 3.0), 0.03);
#endif
    vec3 albedo = ground.rgb * 2.0 * tint;
    vec3 lit = albedo * (day * (0.72 + 0.28 * facing) + night * vec3(0.8, 0.9, 1.2) * (1.0 - min(day, 1.0)));
    lit += glint * ground.a * day * vec3(0.5, 0.45, 0.35);
    vec3 haze = air * (0.1 + 0.9 * smoothstep(-0.35, 0.5, sun));
    float rim = (1.0 - facing) * (1.0 - facing);
    float halo = max(1.0 - height / (0.06 + 2.0 * pixel), 0.0);
    vec4 colour = mix(vec4(haze * halo * halo * 0.8, 0.0), vec4(lit + haze * rim * 0.8, 1.0), cover);
#ifdef RINGS
    float slant = dot(ray, body_z);
    float along = -dot(nearest, body_z) / slant;
    vec3 hit = nearest + ray * along;
    float ring = ring_cover(min(length(hit), 3.0), min(0.5 * pixel / abs(slant), 0.3));
    ring *= (1.0 - cover * step(0.0, along)) * step(ray.z, along * nearness);
    float behind = min(dot(hit, light), 0.0);
    float shade = mix(night, 1.0, smoothstep(0.96 - pixel, 1.02 + pixel, length(hit - light * behind)));
    colour = mix(colour, vec4(mix(tint, vec3(0.95, 0.9, 0.8), 0.55) * shade, 1.0), ring);
#endif
#endif
    gl_FragColor = colour * opacity;
}
#endif
