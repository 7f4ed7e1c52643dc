import { expect } from "@playwright/test";
import { CONSOLE_URL, rows, test } from "./page";

test("the overview has the replicas, the alerts and the ledger", async ({ page }) => {
  await page.goto(`${CONSOLE_URL}/overview`);
  const demo = page.getByRole("region", { name: "Cluster demo" });
  await expect(demo).toContainText("healthy");
  await expect(demo.getByRole("group", { name: "products shard1" }).getByRole("link")).toHaveCount(2);
  await expect(page.getByRole("region", { name: "Firing alerts" })).toContainText("A <b>test</b>");
  await expect(page.getByRole("region", { name: "Completeness of the logs" })).toContainText("demo");
});

// The Go test that runs each of these has first stopped the service that its tag names.

test("logs and health work @without-prometheus", async ({ page }) => {
  await page.goto(`${CONSOLE_URL}/?q=cluster:demo`);
  await expect(rows(page).first()).toBeVisible();
  await expect(page.getByText("Alerts are unknown: Prometheus is down")).toBeVisible();
  await page.getByRole("link", { name: "Overview" }).first().click();
  await expect(page.getByRole("region", { name: "Cluster demo" })).toContainText("healthy");
  await page.getByRole("link", { name: "Dashboards" }).first().click();
  await expect(page.getByRole("heading", { name: "Prometheus is down" })).toBeVisible();
  await page.goto(`${CONSOLE_URL}/diagnose?cluster=demo`);
  await expect(page.getByText("Prometheus is down, so only logs were read.")).toBeVisible();
});

test("dashboards and health work @without-store", async ({ page }) => {
  for (const path of ["/", "/?tab=patterns", "/queries", "/trace?id=x", "/overview"]) {
    await page.goto(CONSOLE_URL + path);
    await expect(page.getByRole("heading", { name: "The log store is down" })).toBeVisible();
  }
  await expect(page.getByRole("region", { name: "Cluster demo" })).toContainText("healthy");
  await page.getByRole("link", { name: "Dashboards" }).first().click();
  await expect(page.getByRole("cell", { name: "demo", exact: true }).first()).toBeVisible();
  await page.goto(`${CONSOLE_URL}/diagnose?cluster=demo`);
  await expect(page.getByText("The log store is down, so only metrics were read.")).toBeVisible();
});

test("a stopped node and its replicas are down @without-solr-2", async ({ page }) => {
  await page.goto(`${CONSOLE_URL}/overview`);
  const demo = page.getByRole("region", { name: "Cluster demo" });
  await expect(demo).toContainText("degraded");
  await expect(demo.getByRole("group", { name: "products shard1" })).toContainText("down");
});
