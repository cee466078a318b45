// DSH provides this package at run time.
declare module "@deepseek-ai/schemastery" {
  interface Schema<Value> {
    default(value: Value): Schema<Value>;
    min(least: number): Schema<Value>;
    volatile(): Schema<Value>;
  }
  const z: {
    boolean(): Schema<boolean>;
    number(): Schema<number>;
    string(): Schema<string>;
    object(fields: Record<string, unknown>): unknown;
  };
  export default z;
}
