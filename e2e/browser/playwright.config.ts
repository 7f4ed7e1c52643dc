import { defineConfig } from "@playwright/test";

// TestPagesInChromium runs these, and passes in the addresses of its stack.
export default defineConfig({
  // One file waits for its events while the other draws.
  workers: 2,
  reporter: "list",
  outputDir: "../../.build/browser",
  timeout: 120_000,
  expect: { timeout: 60_000 },
  use: {
    viewport: { width: 1366, height: 800 },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.HELIO_TEST_CHROMIUM,
      args: ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"],
    },
  },
});
