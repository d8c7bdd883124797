export function sortTitles(titles) {
  return titles.toSorted();
}
