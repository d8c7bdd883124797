export function countWords(note) {
  return note.split(" ").length;
}
