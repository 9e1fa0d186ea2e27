const keywords = 'class|struct|enum|trait|interface|record|type|def|fn|func|function|const';
/** The name after a keyword, past a Go receiver, or before the parameters of a method with a modifier. */
const declaration = new RegExp(
  String.raw`^\s*(?:[\w()]+ ){0,4}?(?:${keywords})\*? (?:\([^()]*\) )?([\w$]+)|^\s*(?:public|protected|private) [^=(]{0,200}?\b([\w$]+)\(`,
);
/** A word that prose would not hold: of several words, quoted as code, or called. */
const codeName = /[\w$]*(?:[a-z\d][A-Z]|[A-Z]{2}[a-z]|[a-z\d]_[a-z])[\w$]*|(?<=`)[\w$]+(?=`)|[\w$]+(?=\()/;

/** Where the file declares the first name that the text mentions, else the line that shares most words. From 1. */
export function likeliestLine(lines: string[], text: string): number {
  const declared = lines.map((line) => declaration.exec(line.slice(0, 300))?.slice(1).find(Boolean));
  const names = text.match(new RegExp(String.raw`(?<![\w$])(?:${codeName.source})`, 'g')) ?? [];
  const name = [...new Set(names)].slice(0, 200).find((candidate) => declared.includes(candidate));
  if (name !== undefined) return declared.indexOf(name) + 1;

  const words = [...new Set(text.toLowerCase().match(/[\p{L}\p{N}_]{4,}/gu))].slice(0, 200);
  const scores = lines
    .map((line) => line.toLowerCase())
    .map((line) => words.reduce((sum, word) => sum + (line.includes(word) ? word.length : 0), 0));
  return scores.indexOf(Math.max(...scores)) + 1;
}
