export function embedImage(bytes) {
  return `data:image/png;base64,${btoa(String.fromCharCode(...bytes))}`;
}
