import { expect, type Locator, type Page } from "@playwright/test";
import { CONSOLE_URL, drag, rows, SOLR_URL, test } from "./page";

const panel = (page: Page, title: string): Locator => page.getByRole("region", { name: title, exact: true });

test("a drag across the late part of a spike opens the errors that made it", async ({ page, request }) => {
  const word = `quoll${Date.now()}`;
  await Promise.all(Array.from({ length: 10 }, () => request.get(`${SOLR_URL}/products/select?q=name_t:(${word}+AND`)));
  const ended = Date.now();
  // The chart's last tenth must lie wholly after the errors, and still be raised by them.
  const [from, to] = [ended - 20_000, ended + 6000];
  const view = `from=${from}&to=${to}&var-cluster=demo&var-collection=products`;
  await expect.poll(async () => {
    const reply = await request.get(`${CONSOLE_URL}/api/v1/dashboards/helio-queries/data?${view}`);
    const data = (await reply.json()) as Record<string, number>;
    return Number(data.start_ms) + (Number(data.points) - 1) * Number(data.step_ms);
  }).toBeGreaterThan(ended + 4000);

  await page.goto(`${CONSOLE_URL}/dashboards/helio-queries?${view}`);
  await drag(page, panel(page, "Errors").locator(".u-over"), 0.92, 0.99);
  await expect(page.getByRole("searchbox")).toHaveValue("cluster:demo collection:products");
  await page.getByRole("searchbox").fill(`cluster:demo collection:products level:ERROR ${word}`);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("status")).toContainText("10 events");
});

test("the JVM board's longest pause is that of the GC lines, which a chosen collection does not hide", async ({ page, request }) => {
  const board = `${CONSOLE_URL}/dashboards/helio-jvm?from=now-1m&var-cluster=demo&var-collection=products`;
  const longestMs = async (): Promise<number> => {
    const [layout, data] = await Promise.all(["", "/data?from=now-1m&var-cluster=demo"].map(async (path) => (
      await request.get(`${CONSOLE_URL}/api/v1/dashboards/helio-jvm${path}`)
    ).json() as Promise<unknown>));
    const { id = 0 } = (layout as { panels: { id: number; title: string }[] }).panels.find(({ title }) => title === "Longest pause") ?? {};
    return 1000 * ((data as { panels: Record<number, { series: { values: number[] }[] }> }).panels[id]?.series[0]?.values[0] ?? 0);
  };
  const logged = async (query: string, since: string): Promise<number> => {
    const reply = await request.get(`${CONSOLE_URL}/api/v1/logs/count`, { params: { q: `cluster:demo kind:pause ${query}`, since } });
    return ((await reply.json()) as { count: number }).count;
  };
  await expect(async () => {
    // Garbage, so that there is a collection soon.
    await request.get(`${SOLR_URL}/products/select?q=*:*&rows=5000`);
    const longest = await longestMs();
    expect(await logged(`pause_ms>${longest - 0.001} pause_ms<${longest + 0.001}`, "3m")).toBeGreaterThan(0);
    expect(await logged(`pause_ms>${longest + 0.001}`, "50s")).toBe(0);
  }).toPass();

  await page.goto(board);
  await drag(page, panel(page, "Longest pause").locator(".u-over"), 0.05, 0.98);
  await expect(page.getByRole("searchbox")).toHaveValue("cluster:demo");
  await page.goto(board);
  await page.getByRole("link", { name: "GC pause logs" }).click();
  await expect(page.getByRole("searchbox")).toHaveValue("cluster:demo kind:pause");
  await expect(rows(page).first()).toContainText("Pause");
});

test("a drag on a ZooKeeper chart keeps the lines of the cluster's ensemble", async ({ page }) => {
  await page.goto(`${CONSOLE_URL}/dashboards/helio-cluster?from=now-5m&var-cluster=demo`);
  const ensemble = await panel(page, "Servers to spare").locator(".key span").first().innerText();
  await drag(page, panel(page, "Servers to spare").locator(".u-over"), 0.5, 0.9);
  await expect(page.getByRole("searchbox")).toHaveValue(`cluster:demo OR cluster:${ensemble}`);
});
