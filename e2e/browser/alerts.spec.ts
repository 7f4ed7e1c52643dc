import { expect, type Page } from "@playwright/test";
import { CONSOLE_URL, test } from "./page";

const watchdog = { name: "Watchdog", severity: "none", summary: "Alerting works", description: "", since: "2026-01-01T00:00:00Z" };

function cpuHigh(host: number): object {
  const links = { runbook: "/runbooks/HostCpuHigh", dashboard: `/dashboards/helio-hosts?var-host=solr-${host}` };
  const texts = { summary: `CPU on solr-${host} is high`, description: "Queries queue. ".repeat(20) };
  return { ...watchdog, ...links, ...texts, name: "HostCpuHigh", severity: "warning" };
}

async function openWith(page: Page, alerts: object[]): Promise<void> {
  await page.route("**/api/v1/alerts?*", (route) => route.fulfill({ json: { alerts } }));
  await page.goto(`${CONSOLE_URL}/dashboards`);
}

test("the watchdog is not trouble", async ({ page }) => {
  await openWith(page, [watchdog]);
  await expect(page.getByRole("region", { name: "Firing alerts" })).toHaveText("No alerts are firing");
});

test("thirty alerts take three lines, and each leads to its dashboard", async ({ page }) => {
  await openWith(page, [...Array.from({ length: 30 }, (_, i) => cpuHigh(i)), watchdog]);
  const strip = page.getByRole("region", { name: "Firing alerts" });
  await expect(strip.locator("summary")).toHaveText("28 moreHostCpuHigh ×28");
  expect((await strip.boundingBox())?.height).toBeLessThan(100);

  await strip.locator("summary").click();
  await strip.getByRole("link", { name: "Dashboard" }).last().click();
  await expect(page.getByRole("group", { name: "Host" }).locator("summary")).toHaveText("Host solr-29");
});

test("an alert leads to its runbook", async ({ page }) => {
  await openWith(page, [cpuHigh(1)]);
  await page.getByRole("link", { name: "Runbook" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("HostCpuHigh");
  await expect(page.getByRole("table").last()).toBeVisible();
  await expect(page.getByRole("link", { name: "Dashboards" })).toBeVisible();
});
