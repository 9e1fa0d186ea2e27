/** The text of a program that runs outside Panda's bundle: see scripts/program-text.mjs. */
declare module '*?text' {
  const text: string;
  export default text;
}
