// Looking for the members of DSH that a table names. The host and the page each have such a table in their `dsh.ts`.

function has(owner: unknown, member: string): boolean {
  let value = owner;
  for (const name of member.replace("()", "").split(".")) value = (value as Record<string, unknown> | null)?.[name];
  return member.endsWith("()") ? typeof value === "function" : value !== undefined;
}

/** The answers are named `owner.member`. A member is left out if `owners` gives nothing to look at. */
export function probe(table: Record<string, string[]>, owners: (name: string) => unknown[]): Record<string, boolean> {
  const found: Record<string, boolean> = {};
  for (const [name, members] of Object.entries(table)) {
    const all = owners(name);
    for (const member of all.length > 0 ? members : [])
      found[`${name}.${member.replaceAll("()", "")}`] = all.every((owner) =>
        member.split("|").some((either) => has(owner, either)),
      );
  }
  return found;
}
