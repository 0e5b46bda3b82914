// What stands before the console and "Under the hood": who is this, and may they come in?
import { forgetReaderKeys, offerOnly } from "../lib/credential.js";
import { useData } from "../lib/data.js";
import { html, useLayoutEffect, useMemo } from "../lib/ui.js";
import { adminClient } from "./client.js";
import { Loaded, NOW_AND_THEN } from "./loading.js";
import { may } from "./roles.js";
import { useSession } from "./session.js";
import { Doorway, SignIn } from "./sign-in.js";

/** @import { Session } from "./session.js" */

/** @param {{view: Function}} props `view` is a component that takes `admin`, `me` and `signOut` */
export function Entrance({ view }) {
  const session = useSession();
  const { token } = session;
  // The wall's key belongs to whoever made it, and goes when they do.
  useLayoutEffect(() => {
    if (!token) forgetReaderKeys();
    return forgetReaderKeys;
  }, [token]);
  if (!token) return html`<${SignIn} session=${session} />`;
  return html`<${Identified} key=${token} ...${{ token, session, view }} />`;
}

/** @param {{token: string, session: Session, view: Function}} props */
function Identified({ token, session, view }) {
  const admin = useMemo(() => adminClient(token, session.refuse, session.renew), []);
  // What the console reads as any page does must not go under another credential in this browser.
  useLayoutEffect(() => {
    offerOnly(admin.token);
    return () => offerOnly(() => null);
  }, []);
  // A page that reads nothing else must still learn that its key has been revoked.
  const reading = useData(admin.me, [], NOW_AND_THEN);
  const me = reading.data;
  // Every role that has a page in the console may enter scores.
  const isAdmitted = me && may(me, "score");

  useLayoutEffect(() => {
    if (me && !isAdmitted) session.turnAway(me);
  }, [me]);

  if (!isAdmitted) return html`<${Doorway}><${Loaded} reading=${{ error: reading.error }} /><//>`;
  return html`<${view} admin=${admin} me=${me} signOut=${session.signOut} />`;
}
