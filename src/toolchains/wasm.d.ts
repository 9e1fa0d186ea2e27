declare module '*.wasm' {
  /** Where a Brotli-packed copy of the file is, as a URL from the module that imports it. */
  const location: string;
  export default location;
}
