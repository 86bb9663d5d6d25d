// Files in and out.

import { $, hint, make, moveOn, notice, problem } from "./common.js";
import { ask, watched } from "./requests.js";

const MAX_UPLOAD = 5 * 2 ** 20;
let lastOpened; // the text of the file before, which may still be on its way

/** Part of a file's name, from a problem or a title. */
export function stem(text, otherwise) {
  const words = text.normalize("NFKC").match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [otherwise];
  return [...words.join("-")].slice(0, 45).join("").replace(/-$/, "");
}

/** A copy that a later change on the disk cannot spoil; or null, with a notice of the reason. */
export async function copied(file) {
  let error = `“${file.name}” is larger than the limit of ${MAX_UPLOAD / 2 ** 20} MB.`;
  try {
    if (file.size <= MAX_UPLOAD) return new File([await file.arrayBuffer()], file.name);
  } catch {
    error = `“${file.name}” could not be read.`;
  }
  notice(problem({ error }));
  return null;
}

/** A browser refuses to read a file that has changed on the disk since it was chosen. */
export const isOutdated = (file) => file.arrayBuffer().then(() => false, () => true);

/** A file as a request carries it. */
export async function upload(file) {
  const reader = new FileReader();
  await new Promise((resolve) => Object.assign(reader, { onloadend: resolve }).readAsDataURL(file));
  return { name: file.name, data: reader.result.split("base64,")[1] ?? "" };
}

async function decoded(file) {
  const copy = await copied(file);
  const found = copy && (await ask("decode", { file: await upload(copy) }));
  if (found?.error) notice(problem(found));
  return found?.text ?? null;
}

/** The text of a file in any encoding; or null, with a notice of the reason. Texts come in the order of asking. */
export function textOf(file) {
  return (lastOpened = Promise.allSettled([lastOpened]).then(() => decoded(file)));
}

/** The first of some files. A notice names the others. */
export function first([file, ...others]) {
  const names = others.map(({ name }) => `“${name}”`).join(", ");
  if (names) notice(problem({ error: `Left out: ${names}. Drop such files one at a time.` }));
  return file;
}

/** A button that asks for a file. The same file may be chosen again after it is mended. */
export function chooser(button, input, take) {
  button.onclick = () => input.click();
  input.onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) take(files);
  };
}

/** Files may be dropped anywhere on the page. */
export function onDrop(take) {
  const mark = (isOver) => document.body.classList.toggle("dropping", isOver);
  const ofFiles = (act) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation(); // or the editor would paste the file as well
    act(event);
  };
  const drop = (event) => {
    mark(false);
    moveOn(); // as at the choice of a file
    take([...event.dataTransfer.files]);
  };
  addEventListener("dragover", ofFiles(() => mark(true)), true);
  addEventListener("dragleave", () => mark(false));
  addEventListener("drop", ofFiles(drop), true);
}

export function saveBlob(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const save = ({ name, data }) => saveBlob(name, Uint8Array.from(atob(data), (c) => c.charCodeAt(0)));

/** Make a file and save it, whatever else is typed or downloaded meanwhile. True if it was saved. */
export async function download(name, fields) {
  moveOn(name);
  const file = await watched("download", { ...fields, name }, $("#tray"), new AbortController(), name);
  if (!file) notice(hint(`${name} was cancelled.`), { attempt: name });
  else if (file.error) notice(problem({ error: `${name}: ${file.error}` }), { isLasting: true, attempt: name });
  else save(file);
  if (file?.warnings?.length) notice(make("div", {}, name, ...file.warnings.map(hint)), { isLasting: true });
  return Boolean(file?.name);
}
