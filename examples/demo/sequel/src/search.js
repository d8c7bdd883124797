function fold(text) {
  return text.toLowerCase();
}

export function search(notes, query) {
  return notes.filter((note) => fold(note).includes(fold(query)));
}
