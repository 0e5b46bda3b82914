import { api, orNull } from "../../lib/api.js";
import { refresh } from "../../lib/data.js";
import { translator } from "../../lib/i18n.js";
import { useStaff } from "../../lib/staff.js";
import { html, useState } from "../../lib/ui.js";
import { pathOf } from "../../lib/account-store.js";
import { regions } from "./extras.js";
import { OwnId } from "./parts.js";

/** @import { Account } from "./account.js" */
/** @import { Site } from "./page.js" */

const t = translator({
  account: { en: "Account", zh: "账号设置" },
});

/**
 * Puts a work account in the place of the site's own, so that staff have friends and a region.
 * The site's account is kept, and is back when they sign out.
 * @param {Account} account
 * @returns {Account}
 */
export function useWorkAccount(account) {
  const { staff } = useStaff();
  const [region_id, setRegion] = useState("");
  if (!staff) return account;

  const { user_id, name, token } = staff;
  return {
    ...account,
    user: { user_id, name, token, region_id },
    lapsed: null,
    elsewhere: null,
    isRecoverable: false,
    async readDetails() {
      // Someone who signed in before the server had users is not one yet.
      const user = await orNull("unknown_user", api(pathOf(staff), { token }));
      setRegion(user?.region_id ?? "");
    },
    async edit(body) {
      const user = await api(pathOf(staff), { method: "PUT", body, token });
      setRegion(user.region_id ?? "");
      await refresh();
    },
  };
}

/**
 * What staff may set. Their name comes from the company.
 * @param {{site: Site}} props
 */
export function WorkSettings({ site }) {
  return html`
    <details class="settings">
      <summary>${t("account")}</summary>
      <div class="stack">
        ${regions && html`<${regions.RegionChoice} site=${site} />`}
        <${OwnId} id=${site.account.user?.user_id} />
      </div>
    </details>
  `;
}
