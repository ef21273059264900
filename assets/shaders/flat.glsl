// Colours blended between vertices, dithered so that dark gradients show no bands.

varying vec4 v_colour;
// Stands in for gl_FragCoord, which would double this program's cost on a software renderer.
varying float v_dither;

#ifdef VERTEX
void main() {
    v_colour = colour;
    v_dither = dot(clip.xy, vec2(241.5, 202.3));
    gl_Position = clip;
}
#else
void main() {
    gl_FragColor = vec4(v_colour.rgb + (fract(v_dither) - 0.5) / 255.0, v_colour.a);
}
#endif
