import { defineConfig } from "@playwright/test";

// TestPagesInChromium runs these, and passes in the addresses of its stack.
export default defineConfig({
  workers: 1,
  reporter: "list",
  outputDir: "../../.build/browser",
  timeout: 120_000,
  expect: { timeout: 60_000 },
  use: {
    viewport: { width: 1366, height: 800 },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.HELIO_TEST_CHROMIUM,
      // Without a GPU, its emulation would take a third of the browser's CPU.
      args: ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"],
    },
  },
});
