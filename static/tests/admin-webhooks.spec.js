// An admin adds a webhook in the console, and follows its deliveries.

import { once } from "node:events";
import { createServer } from "node:http";
import { button, card, field, openConsole, press } from "./admin-helpers.js";
import { expect, test } from "./harness.js";

/** A server that answers with `status`, and notes the id of each event. */
async function startReceiver() {
  const receiver = { status: 500, ids: [] };
  const server = createServer((request, response) => {
    receiver.ids.push(request.headers["webhook-id"]);
    response.writeHead(receiver.status, { Connection: "close" }).end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(receiver, { url: `http://127.0.0.1:${server.address().port}/rewards` });
}

test("a webhook is added, tested, sent again and deleted", async ({ ladder, page }) => {
  const receiver = await startReceiver();
  await openConsole(page, ladder, "Webhooks");
  await expect(card(page, "No webhooks yet")).toBeVisible();

  await field(page, "URL").fill("rewards");
  await button(page, "Add the webhook").click();
  await expect(page.getByRole("alert")).toContainText(
    "“URL” must be an http:// or https:// address",
  );
  await field(page, "URL").fill(`${receiver.url}?key=hush`);
  await page.getByLabel("period.final").uncheck();
  await button(page, "Add the webhook").click();
  await expect(page.getByRole("textbox", { name: "Signing secret" })).toHaveValue(/^whsec_/);
  await button(page, "I have saved it").click();

  const hook = card(page, receiver.url);
  await expect(hook).toContainText("round.final and results.revised · All games");
  await press(page, "Send a test", "on its way");
  const delivery = hook.getByRole("listitem");
  await expect(delivery).toContainText(/Failed.*webhook\.test.*1 attempt · HTTP 500/s);

  receiver.status = 204;
  await press(page, "Send again", "on its way again");
  await expect(delivery).toContainText(/Delivered.*2 attempts · HTTP 204/s);
  expect(receiver.ids).toEqual([receiver.ids[0], receiver.ids[0]]);
  await hook.getByLabel("Deliveries to show").selectOption("Failed");
  await expect(hook).toContainText("There are none yet.");

  await button(hook, "Delete…").click();
  await press(page, "Delete the webhook", "has been deleted");
  await expect(card(page, "No webhooks yet")).toBeVisible();
  expect(ladder.output).toContain("failure=bad_status");
  expect(ladder.output).not.toMatch(/hush|whsec_/);
});
