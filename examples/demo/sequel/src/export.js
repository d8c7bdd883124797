export function exportName(title) {
  return `${title}.md`;
}
