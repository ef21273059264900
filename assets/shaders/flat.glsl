// Colours blended between vertices, dithered so that dark gradients show no bands.

varying vec4 v_colour;

#ifdef VERTEX
void main() {
    v_colour = colour;
    gl_Position = clip;
}
#else
void main() {
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    gl_FragColor = vec4(v_colour.rgb + dither / 255.0, v_colour.a);
}
#endif
