// Shared by the tank's programs. Lengths are in the tank's longest side; light is linear.

// Toward the key light.
const vec3 SUN = vec3(-0.3, 0.91, 0.286);
// The alpha of a body's pixel in the bodies' layer, seen through air alone or through liquid. The
// mean of four samples still tells how many there were of each.
const float DRY = 240.0 / 255.0;
const float WET = 48.0 / 255.0;

// Where the sunbeam through a point lies on the light map, which covers the floor.
vec2 light_place(vec3 p) {
    return 0.5 + 0.5 * (p.xz - SUN.xz / SUN.y * p.y * 0.5) / tank.xz;
}

#ifndef VERTEX
// Light as it is shown. What is too bright is eased toward white, not cut off.
vec3 shown(vec3 light) {
    vec3 excess = max(light - 0.65, 0.0);
    return sqrt(max(light - excess * excess / (excess + 0.4), 0.0));
}

vec4 display(vec3 light, float alpha) {
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    return vec4(shown(light) + dither / 255.0, alpha);
}

// The slopes along x and z, the height and the foam.
vec4 wave_at(vec2 xz) {
    vec4 stored = texture2D(waves, 0.5 + 0.5 * xz / tank.xz);
    return vec4((stored.xyz - 128.0 / 255.0) * wave_range, stored.w);
}

// The bodies at a pixel: premultiplied colour, their cover, and whether any of it is dry.
vec4 bodies_at(vec2 pixel, out float dry) {
    vec4 layer = texture2D(bodies, (pixel - layer_corner) * layer_texel);
    float count = floor(layer.a * (4.0 / WET) + 0.5);
    float dry_count = floor(count * 0.2 + 0.1);
    dry = min(dry_count, 1.0);
    return vec4(layer.rgb, (count - 4.0 * dry_count) * 0.25);
}

// What shiny things reflect: a dim room, a bright ceiling and some tall lamps.
vec3 surroundings(vec3 r) {
    vec3 room = mix(vec3(0.06, 0.08, 0.1), vec3(1.1, 1.15, 1.2), smoothstep(0.0, 0.6, r.y));
    float lamps = smoothstep(0.2, 0.08, abs(abs(r.x + 0.12) - 0.55)) * smoothstep(-0.7, 0.3, r.y);
    return room + lamps * vec3(1.1, 0.95, 0.75);
}

vec3 absorb(vec3 light, vec3 absorption, vec3 glow, float path) {
    vec3 x = absorption * path;
    return mix(glow, light, 1.0 / (1.0 + x + 0.5 * x * x));
}

// Light after a path through the liquids, from the height `far` to `near`. At `near` it crosses
// `extra` more, which keeps each layer's own colour plain on the glass.
vec3 through_liquid(vec3 light, float far, float near, float path, float extra) {
    float daylight = 0.25 + 1.2 * clamp((0.4 * far + 0.6 * near) / tops.z, 0.0, 1.0);
#ifdef LAYERED
    vec2 below = clamp((tops.xy - min(far, near)) / (abs(near - far) + 1e-5), 0.0, 1.0) * path
        + step(near, tops.xy) * extra;
    daylight = 0.5 + 0.5 * daylight;
    light = absorb(light, absorption0, glow0 * daylight, below.x);
    light = absorb(light, absorption1, glow1 * daylight, below.y - below.x);
    return absorb(light, absorption2, glow2 * daylight, path + extra - below.y);
#else
    return absorb(light, absorption2, glow2 * daylight, path + extra);
#endif
}

// The tiled floor, mirrored beyond the glass. `blur` is the size of a pixel there.
vec3 floor_at(vec2 xz, float blur) {
    xz = (abs(fract(xz / tank.xz * 0.25 + 0.75) - 0.5) * 4.0 - 1.0) * tank.xz;
    vec2 cell = xz * tiles;
    vec2 sharp = 1.0 / (vec2(1.0, 2.2) * blur * tiles + 0.01);
    vec2 grout = clamp((abs(fract(cell) - 0.5) - 0.475) * sharp + 0.5, 0.0, 1.0) * min(sharp * 0.07, 1.0);
    float shade = fract(dot(floor(cell), vec2(0.37, 0.61)) * dot(floor(cell), vec2(0.23, -0.71)));
    vec3 tile = mix(vec3(0.62, 0.74, 0.78), vec3(0.8, 0.84, 0.82), shade) * (1.0 - 0.5 * max(grout.x, grout.y));
    float sun = texture2D(light_map, 0.5 + 0.5 * xz / tank.xz).r;
    return tile * (vec3(0.16, 0.24, 0.34) + sun * sun * mix(vec3(1.5, 1.6, 1.6), vec3(4.2, 3.1, 2.6), wetness)) * floor_light;
}
#endif
