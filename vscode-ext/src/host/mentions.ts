// Decides where inline values go. It reads only the text, since Python and C frames can share a file.

const pythonNoise = /#.*|"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"(?!")|'(?:\\.|[^'\\\n])*'(?!')/g;
const cNoise = /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
/** A name that is not a member of something else. */
const names = /(?<![\p{ID_Continue}.]|->)[\p{ID_Start}_]\p{ID_Continue}*/gu;

function functionStart(lines: string[], isPython: boolean): number {
  let indent = Infinity;
  for (let number = lines.length - 1; number > 0; number--) {
    const line = lines[number] ?? "";
    const own = line.search(/[^\s#)]/);
    if (own < 0 || own >= indent || /^\s*[#)]/.test(line)) {
      continue;
    }
    indent = isPython ? own : indent;
    if (isPython ? /^\s*(async\s+)?def\s|\bkernel\s+void\b|__kernel/.test(line) : /^\w.*\(/.test(line)) {
      return number;
    }
  }
  return 0;
}

/** Gives the line on which each name was last mentioned in the function that some lines end in. */
export function lastMentions(lines: string[], isPython: boolean): Map<string, number> {
  const start = functionStart(lines, isPython);
  const code = lines
    .slice(start)
    .join("\n")
    .replace(isPython ? pythonNoise : cNoise, (noise) => noise.replace(/.+/g, " "));
  const mentions = new Map<string, number>();
  code.split("\n").forEach((line, offset) => {
    for (const [name] of line.matchAll(names)) {
      mentions.set(name, start + offset);
    }
  });
  return mentions;
}

/** Cuts a value only between items: half a number would be a wrong one. */
export function shorten(value: string, width: number): string {
  const cut = value.lastIndexOf(" ", width);
  return value.length <= width || cut < 0 ? value : `${value.slice(0, cut)} …`;
}
