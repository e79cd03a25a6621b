"""Prints, as JSON, what each kind of template renders. Each statement of C is on a line of its own."""

import json
import string
import textwrap

from mako.template import Template

MAKO = """
<%def name="bump(by)">
    total += ${by};
    total ^= 1;
</%def>
__kernel void ${name}(__global ${kind} *out)
{
    int g = get_global_id(0);
    ${kind} total = 0;
    <%
        steps = range(count)
    %>
    ## This line is not copied.
    % for j in steps:
    out[${count} * g + ${j}] = g;
        % if j % 2:
    if (g > ${j}) {
        total -= 1;
        % else:
    if (g < ${j}) {
        total -= 1;
        total *= 2;
        % endif
    }
    % endfor
    ${bump(3)}
    out[g] += total;
}
"""

FORMAT = """
float scaled(float v) {{
    return v * {factor};
}}
__kernel void formatted(__global {kind} *out) {{
    {kind} a = {0};
    {kind} b = {0} + 1;
    {kind} c = {0} + 2;
    {kind} d[2] = {{a, b}};
    out[0] = scaled(c + d[1]);
}}"""

PERCENT = """__kernel void percent(__global %(kind)s *out) {
    int g = get_global_id(0) %% %(count)d;
    out[g] = %(count)d;
}"""

REPLACED = """
__kernel void NAME(__global real *out) {
    int position = get_global_id(0);
    real v = out[position];
    out[position] = v * @FACTOR@;
}"""

TINY = """int tiny($kind v) {
    return v;
}"""

UNUSED_TWIN = """
__kernel void twin(__global int *out) {
    int g = get_global_id(0);
    out[g] = g - 1;
}"""

TWIN = """
__kernel void twin(__global int *out) {
    int g = get_global_id(0);
    out[g] = g + 1;
}"""


def unrolled(count):
    body = "\n".join(f"sum += in[{j}];" for j in range(count))
    return textwrap.dedent(f"""\
        __kernel void unrolled(__global int *in) {{
            int sum = {count};
            {body}
            in[0] = sum;
        }}
    """)


def appended(count):
    source = "__kernel void appended(__global int *out) {\n"
    for j in range(count):
        source += f"    out[{j}] = {j * j};\n"
        source += "    barrier(CLK_GLOBAL_MEM_FENCE);\n"
    return source + "}\n"


def joined(name):
    return (
        "__kernel void " + name + "(__global int *out) {\n"
        "    int g = get_global_id(0);\n"  # a comment between the parts
        "    out[g] = g * g;\n"
        "}"
    )


programs = [
    Template(MAKO).render(name="looped", kind="int", count=4),
    FORMAT.format(7, factor=2.5, kind="float"),
    PERCENT % {"kind": "long", "count": 3},
    REPLACED.replace("NAME", "replaced").replace("real", "double").replace("@FACTOR@", "3"),
    string.Template(TINY).substitute(kind="int"),
    TWIN,
    unrolled(1),
    unrolled(5),
    appended(3),
    joined("square"),
]
print(json.dumps(programs))
