// A page starts afresh for each person, so that nothing of a private game stays on it for the next.
import { useHeld } from "./account-store.js";
import { forgetReaderKeys } from "./credential.js";
import { useStaff } from "./staff.js";
import { useRef } from "./ui.js";

/**
 * Counts the times that the page must start afresh. As the `key` of the page's view, it does that
 * without a reload, which would fail offline and end full screen.
 */
export function useVisit() {
  const staffId = useStaff().staff?.user_id;
  const user = useHeld();
  const visit = useRef({ staffId, user, count: 0 }).current;

  const hasStaffLeft = visit.staffId && visit.staffId !== staffId;
  const hasUserLeft = visit.user && visit.user.user_id !== user?.user_id;
  // Only an account with a limited token can have opened a private game.
  const mayHaveSeenPrivate = hasStaffLeft || (hasUserLeft && visit.user?.limited);
  const hasAnotherCome = (staffId && staffId !== visit.staffId) || (hasUserLeft && user);

  if (mayHaveSeenPrivate) forgetReaderKeys();
  if (mayHaveSeenPrivate || hasAnotherCome) visit.count++;
  Object.assign(visit, { staffId, user });
  return visit.count;
}
