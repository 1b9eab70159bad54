// The files that were chosen or dropped, with all that lies in their folders.

export const MOST_FILES = 5000;
const ORDER = new Intl.Collator('en', { numeric: true });

/** @typedef {{path: string, file: File}} Found */

/** @param {string} name */
const isHidden = (name) => name.startsWith('.');

/**
 * With game2 before game10. Of a match's folder only the records count, since the rest repeats them.
 * @param {Found[]} all
 */
function wanted(all) {
  if (all.length > MOST_FILES) throw new Error(`Cannot open more than ${MOST_FILES} files at once`);
  const paths = new Set(all.map(({ path }) => path));
  const folders = [...paths].flatMap((path) => path.match(/^(.*\/)?match\.json$/)?.slice(1) ?? []);
  const matches = folders.map((folder = '') => folder).filter((folder) => paths.has(`${folder}games.jsonl`));
  const isSpare = (/** @type {string} */ path) =>
    path.split('/').slice(1).some(isHidden) ||
    matches.some(
      (folder) =>
        path === `${folder}match.json` || (folder && path.startsWith(folder) && path !== `${folder}games.jsonl`),
    );
  return all.filter(({ path }) => !isSpare(path)).sort((one, other) => ORDER.compare(one.path, other.path));
}

/** @param {Iterable<File>} files */
export const chosenFiles = (files) =>
  wanted([...files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));

/**
 * @param {FileSystemEntry} entry
 * @param {Found[]} found
 */
async function gather(entry, found) {
  if (found.length > MOST_FILES) return;
  if (entry.isFile) {
    const file = await new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends));
    found.push({ path: entry.fullPath.slice(1), file });
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @returns {Promise<FileSystemEntry[]>} */
  const nextBatch = () => new Promise((...ends) => reader.readEntries(...ends));
  for (let batch = await nextBatch(); batch.length; batch = await nextBatch()) {
    for (const inner of batch.filter(({ name }) => !isHidden(name))) await gather(inner, found);
  }
}

/** @param {DataTransfer} transfer It can be read only during its event. */
export async function droppedFiles({ items, files }) {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return chosenFiles(files);
  /** @type {Found[]} */
  const found = [];
  for (const entry of entries) await gather(entry, found);
  return wanted(found);
}
