// Calls to the server. The token moves from the address to this origin's storage, and travels only in a header.

/** The server gave no answer, so nothing is known of what it did. */
export class Unanswered extends Error {}

export function takeToken() {
  const token = location.hash.match(/^#token=([\w-]+)/)?.[1];
  if (token) {
    localStorage.setItem("token", token);
    history.replaceState(null, "", "#/skills");
  }
}

export async function call(name, parameters = {}) {
  const response = await fetch(`api/${name}`, {
    method: "POST",
    headers: { authorization: `Bearer ${localStorage.getItem("token")}`, "content-type": "application/json" },
    body: JSON.stringify(parameters),
  }).catch(() => {
    throw new Unanswered(
      `smb did not answer. If it has stopped, run \`smb ui --port ${location.port}\`, and open its address in this tab, which keeps what you typed.`,
    );
  });
  const answer = await response.json().catch(() => {
    throw new Error("smb failed. Its terminal shows why.");
  });
  if (!response.ok) throw new (response.status === 401 ? Unanswered : Error)(answer.error);
  return answer;
}

/** The files in base64, by their names. A browser tells no folder, so a second file of one name gets a number. */
export async function encoded(files) {
  const { max_upload } = await call("about");
  if (files.reduce((sum, file) => sum + file.size, 0) > max_upload) {
    throw new Error(`The page takes up to ${max_upload / 1e6} MB at once. Choose fewer or smaller files.`);
  }
  const named = new Map();
  for (const file of files) {
    let name = file.name;
    for (let n = 2; named.has(name); n++) name = file.name.replace(/(\.\w+)?$/, ` (${n})$1`);
    named.set(name, await base64(file));
  }
  return Object.fromEntries(named);
}

const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Choose a file, not a folder.`));
    reader.readAsDataURL(file);
  });
