// Lines, dots and glows that were laid out in pixels.

varying vec4 v_colour;
varying vec4 v_shape;
varying float v_dash;

#ifdef VERTEX
void main() {
    v_colour = colour / 255.0;
    v_shape = vec4(offset, edge) / edge.y;
    v_dash = dash;
    gl_Position = vec4(place.xy / half_size, place.z, 1.0);
}
#else
void main() {
    float cover = smoothstep(0.0, 1.0, v_shape.z - length(v_shape.xy));
    float gap = clamp(abs(fract(v_dash) - 0.5) * 10.0 - 1.5, 0.0, 1.0);
    gl_FragColor = v_colour * (cover * gap);
}
#endif
