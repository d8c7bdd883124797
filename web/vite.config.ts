import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { bundledLicenses } from "../scripts/bundled-licenses.mjs";

export default defineConfig({
  plugins: [react(), bundledLicenses()],
  // Nothing is inlined, because the content security policy allows only files.
  build: { outDir: "../dist/web", emptyOutDir: true, assetsInlineLimit: 0, reportCompressedSize: false },
});
