import { expect, type Page } from "@playwright/test";
import { BANANA_URL, SOLR_URL, test } from "./page";

async function searchUntilOneRow(page: Page, query: string): Promise<void> {
  await page.goto(BANANA_URL);
  await expect(page.locator(".brand")).toHaveText("Solr logs");
  const box = page.locator("input.search-query");
  await box.fill(query);
  await expect(async () => {
    await box.press("Enter");
    await expect(page.getByText("of 1 available for paging").first()).toBeVisible({ timeout: 1000 });
  }).toPass();
  await page.locator("tr.pointer").first().click();
}

test("it opens on the logs, where a bad query is found with its causes", async ({ page, request }) => {
  await request.get(`${SOLR_URL}/products/select?q=name_t:(potoroo+AND`);
  await searchUntilOneRow(page, "SolrException potoroo");
  await expect(page.getByText("Caused by: org.apache.solr.search.SyntaxError")).toBeVisible();
  await expect(page.getByText("(1 hits)")).toBeVisible();
  await expect(page.locator("[ng-controller=terms]").first()).toContainText("ERROR");
});

test("every panel of the host metrics has samples", async ({ page }) => {
  await page.goto(BANANA_URL);
  await page.getByRole("link", { name: "Host metrics" }).click();
  const panels = page.locator("[ng-controller=histogram]");
  await expect(async () => {
    await page.locator("input.search-query").press("Enter");
    await expect(panels.filter({ hasText: /\([1-9][\d,]* hits\)/ })).toHaveCount(9, { timeout: 2000 });
  }).toPass();
  await expect(panels.locator("canvas.flot-base, canvas.base")).toHaveCount(9);
});

test("markup in an event stays text", async ({ page }) => {
  await searchUntilOneRow(page, "bilby");
  await expect(page.getByText("bilby <img src=x class=injected>{{7*191}}").last()).toBeVisible();
  await expect(page.locator(".injected")).toHaveCount(0);
});

test("a dashboard is saved for others, opens, and is deleted", async ({ page, browser }) => {
  await page.goto(BANANA_URL);
  await page.locator("input.search-query").fill("kept {{7*191}}");
  await page.locator(".navbar .dropdown-toggle .icon-save").click();
  const name = page.locator("input[ng-model='elasticsearch.title']");
  await name.fill("Night shift");
  await name.locator("+ button").click();
  await expect(page.getByText("Dashboard Saved")).toBeVisible();

  const other = await browser.newPage();
  await other.goto(BANANA_URL);
  await other.locator(".navbar .dropdown-toggle .icon-folder-open").click();
  await other.getByRole("link", { name: "Night shift" }).click();
  await expect(other.locator("input.search-query")).toHaveValue("kept {{7*191}}");
  await other.locator(".navbar .dropdown-toggle .icon-folder-open").click();
  other.once("dialog", (question) => void question.accept());
  await other.getByRole("row", { name: "Night shift" }).locator(".icon-remove").click();
  await expect(other.getByText("Dashboard Deleted")).toBeVisible();
  await other.reload();
  await expect(other.locator(".brand")).not.toHaveText("Night shift");
});
