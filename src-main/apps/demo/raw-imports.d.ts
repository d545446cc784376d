/** Vite gives a file's text for an import that ends like this. */
declare module '*?raw' {
  const text: string;
  export default text;
}
