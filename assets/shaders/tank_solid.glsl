// A body: into the bodies' layer, as its shadow (SHADOW), or see-through (GHOST).

varying vec3 v_position;
varying vec3 v_normal;
varying vec4 v_colour;
#if !defined(SHADOW) && !defined(GHOST)
#define LIT
varying vec4 v_accent;
varying vec4 v_pattern;
// Coordinates in the material, with x along the grain, and how far inside a dry hull this is.
varying vec4 v_grain;
// The squares of the normal's parts in those coordinates, and the highlight.
varying vec4 v_face;
// The height of the flood water, and of the body's top.
varying vec2 v_heights;
#endif

#ifdef VERTEX
vec3 turned(vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

void main() {
    // A bevel keeps its width however the form is stretched.
    vec3 local = position * half_size - inset * min(min(half_size.x, half_size.y), half_size.z);
    v_position = centre + turned(local);
    v_normal = turned(mix(normalize(normal / half_size), normal, step(1e-6, dot(inset, inset))));
    v_colour = colour / 255.0;
#ifdef SHADOW
    v_colour = vec4(0.0, centre.y / (2.0 * tank.y), 0.0, 1.0);
    gl_Position = vec4(light_place(v_position) * 2.0 - 1.0, -v_position.y / (1.0 + abs(v_position.y)), 1.0);
#else
    gl_Position = projection * vec4(v_position, 1.0);
#endif
#ifdef LIT
    float longest = max(max(half_size.x, half_size.y), half_size.z);
    vec3 p = local / longest, n = normal * normal;
    if (half_size.x < longest) {
        p = half_size.y < longest ? p.zxy : p.yzx;
        n = half_size.y < longest ? n.zxy : n.yzx;
    }
    float inside = paint.a / 255.0 + sheltered;
    vec3 shade = paint.rgb / 255.0 * (1.0 - paint.a / 255.0 * (0.16 - 0.16 * position.y));
    v_colour.rgb *= shade;
    v_accent = accent / 255.0 * vec4(shade, 1.0);
    v_pattern = pattern / 255.0;
    v_grain = vec4(p * clamp(sqrt(longest * 18.0), 1.0, 2.5), inside);
    v_face = vec4(n, highlight);
    v_heights = vec2(flood_level, centre.y + 0.01);
#endif
}
#elif defined(SHADOW)
void main() {
    gl_FragColor = v_colour;
}
#elif defined(GHOST)
void main() {
    vec3 normal = normalize(v_normal);
    float rim = 1.0 - abs(dot(normal, normalize(eye - v_position)));
    gl_FragColor = v_colour * (0.4 + 0.2 * dot(normal, SUN) + 0.7 * rim * rim) * smoothstep(0.95, 0.72, rim);
}
#else
vec3 albedo() {
    vec3 p = v_grain.xyz;
    vec2 on_face = v_face.x > max(v_face.y, v_face.z) ? p.zy : v_face.y > v_face.z ? p.xz : p.xy;
    // Wood is cut from a trunk, so its rings run through the body.
    vec2 in_trunk = vec2(p.x * 0.5, length(p.yz + vec2(1.5, 0.55)) + 0.03 * p.x);
    float marks = dot(texture2D(patterns, mix(on_face, in_trunk, v_pattern.x) * 0.4), v_pattern);
    vec3 colour = mix(v_colour.rgb, v_accent.rgb, marks);
    return colour * colour;
}

void main() {
    vec3 p = v_position;
    vec3 normal = normalize(v_normal);
    float away = length(eye - p);
    vec3 to_eye = (eye - p) / away;
    float inside = step(0.5, v_grain.w);
    float surface = mix(tops.z + wave_at(p.xz).z, v_heights.x, inside);
    float depth = surface - p.y;

    // The stretch of the line of sight that lies in liquid.
    vec2 heading = mix(vec2(-1.0), vec2(1.0), step(0.0, to_eye.xz));
    vec2 pace = 1.0 / max(abs(to_eye.xz), 1e-4);
    vec2 leave = (tank.xz - p.xz * heading) * pace, enter = (-tank.xz - p.xz * heading) * pace;
    float start = max(max(enter.x, enter.y), 0.0);
    float to_glass = min(leave.x, leave.y), to_surface = depth / max(to_eye.y, 1e-3);
    float wet = step(start + 1e-5, min(to_glass, to_surface));
    float by_surface = max(step(to_surface, to_glass), inside);
    float path = mix(to_glass - start, depth * 1.5, by_surface);
    float sunk = wet * step(start, 0.0);

    vec4 map = texture2D(light_map, light_place(p));
    float shadow = map.a * smoothstep(0.0, 0.03, map.g / (map.a + 1e-3) * 2.0 * tank.y - v_heights.y - 0.02);
    float sun = (1.0 - 0.75 * shadow) * mix(1.0, 0.25 + 3.0 * map.b, sunk * (1.0 - inside));
    float facing = max(dot(normal, to_eye), 0.0);
    float rim = (1.0 - facing) * (1.0 - facing);
    vec3 ambient = mix(vec3(0.1, 0.15, 0.19) + 0.25 * glow2, vec3(0.3, 0.34, 0.4), normal.y * 0.5 + 0.5);
    vec3 diffuse = ambient + vec3(0.85, 0.78, 0.66) * max(dot(normal, SUN), 0.0) * sun + vec3(0.36, 0.34, 0.3) * facing;
    float shine = max(dot(normal, normalize(SUN + to_eye)), 0.0);
    shine *= shine; shine *= shine; shine *= shine; shine *= shine; shine *= shine; shine *= shine;

    vec3 colour = albedo();
    float gloss = v_colour.a, metallic = v_accent.a;
    vec3 mirrored = surroundings(reflect(-to_eye, normal) + v_grain.xyz * 0.22 * metallic);
    vec3 light = colour * mix(diffuse, mirrored + (0.42 + 0.25 * sunk) * diffuse, metallic)
        + gloss * (mirrored * (0.03 + 0.35 * rim * rim) + shine * sun * mix(vec3(0.7), colour + 0.4, metallic));

    float exit_height = min(p.y + to_eye.y * min(to_glass, to_surface), surface);
    // Less haze than the floor has, and whiter light, so that sunken things keep their colours.
    vec3 whitened = light * (1.0 + 0.08 * clamp(absorption2 - absorption2.gbr, 0.0, 4.0) * min(path * 2.5, 1.0));
    vec3 hazed = through_liquid(whitened, p.y, mix(exit_height, tops.z, inside), path * 0.35, 0.02 + 0.4 * inside + 0.13 * by_surface);
    light = mix(light, hazed, wet);
    // Flood water shimmers with the ceiling's reflection.
    light += wet * inside * (0.25 + 1.5 * map.b) * vec3(0.05, 0.13, 0.2);
    // The meniscus: a bright thread where the surface meets the body.
    float in_tank = step(max(abs(p.x) - tank.x, abs(p.z) - tank.z), 0.0) * step(1e-4, tops.z);
    light += vec3(0.3, 0.36, 0.38) * max(1.0 - abs(depth) / (1.3 * pixel * away), 0.0) * in_tank * (1.0 - normal.y * normal.y);
    light += v_face.w * (colour * 0.5 + 0.4) * (0.07 + 0.45 * rim * rim);
    gl_FragColor = vec4(shown(light), mix(DRY, WET, wet * (1.0 - inside)));
}
#endif
