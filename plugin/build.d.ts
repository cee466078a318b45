// What build.mjs provides.

declare const PLUGIN_VERSION: string;

declare module "*.css" {
  const text: string;
  export default text;
}
