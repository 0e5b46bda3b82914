// An entry of the audit trail, in words.
import { formatNumber } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { listOf } from "../parts.js";
import { roleName } from "../roles.js";
import { settingLabel } from "../settings.js";

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} at
 * @property {string} actor
 * @property {string} role
 * @property {string} [key_id]
 * @property {string} [actor_id]
 * @property {string} action
 * @property {"done" | "unknown"} outcome
 * @property {string} [game_id]
 * @property {string} [user_id]
 * @property {string} [user_name]
 * @property {boolean} [user_erased]
 * @property {string} [merge_into]
 * @property {Record<string, string | number | boolean | string[]>} [details]
 */

const ACTIONS = {
  "score.enter": { en: "Entered a score", zh: "录入成绩" },
  "score.enter_many": { en: "Entered several scores", zh: "批量录入成绩" },
  "score.amend": { en: "Corrected a score", zh: "更正成绩" },
  "score.void": { en: "Voided a score", zh: "作废成绩" },
  "score.restore": { en: "Restored a score", zh: "恢复成绩" },
  "player.edit": { en: "Changed a player", zh: "修改选手" },
  "player.hide": { en: "Hid a player", zh: "隐藏选手" },
  "player.show": { en: "Showed a player again", zh: "恢复显示选手" },
  "player.replace_link": { en: "Replaced a personal link", zh: "更换专属链接" },
  "group.rename": { en: "Renamed a group", zh: "重命名分组" },
  "change.undo": { en: "Undid a change", zh: "撤销操作" },
  "import.apply": { en: "Imported a file", zh: "导入文件" },
  "import.undo": { en: "Undid an import", zh: "撤销导入" },
  "roster.replace": { en: "Replaced the roster", zh: "替换名单" },
  "roster.add": { en: "Added to the roster", zh: "添加到名单" },
  "roster.read": { en: "Read the roster and its links", zh: "查看名单及专属链接" },
  "game.create": { en: "Created a game", zh: "创建游戏" },
  "game.create_many": { en: "Created several games", zh: "批量创建游戏" },
  "game.configure": { en: "Changed the settings", zh: "修改设置" },
  "game.set_state": { en: "Changed the game’s state", zh: "更改比赛状态" },
  "game.set_podium": { en: "Changed the podium", zh: "更改领奖台" },
  "game.set_logo": { en: "Set the logo", zh: "设置标志" },
  "game.remove_logo": { en: "Removed the logo", zh: "移除标志" },
  "game.reset": { en: "Started a new round", zh: "开始新一轮" },
  "game.export": { en: "Exported the results", zh: "导出成绩" },
  "game.delete": { en: "Deleted a game", zh: "删除游戏" },
  "user.edit": { en: "Changed a user", zh: "修改用户" },
  "user.ban": { en: "Banned a user", zh: "封禁用户" },
  "user.unban": { en: "Lifted a ban", zh: "解除封禁" },
  "user.export": { en: "Exported a user’s data", zh: "导出用户数据" },
  "user.recovery_code": { en: "Made a user’s recovery code", zh: "生成用户恢复码" },
  "user.token": { en: "Made a user’s token", zh: "生成用户令牌" },
  "user.erase": { en: "Erased a user", zh: "删除用户" },
  "key.create": { en: "Made a key", zh: "创建密钥" },
  "key.revoke": { en: "Revoked a key", zh: "撤销密钥" },
  "secret.read": { en: "Read the server key", zh: "查看服务器密钥" },
  "secret.rotate": { en: "Replaced a secret", zh: "轮换密钥" },
  "webhook.create": { en: "Added a webhook", zh: "添加 Webhook" },
  "webhook.delete": { en: "Deleted a webhook", zh: "删除 Webhook" },
  "webhook.test": { en: "Tested a webhook", zh: "测试 Webhook" },
  "webhook.retry": { en: "Retried a webhook", zh: "重试 Webhook" },
  "webhook.resend": { en: "Sent an event again", zh: "重新发送事件" },
  "review.verdict": { en: "Gave a verdict", zh: "作出审核结论" },
  "review.clear_set_aside": { en: "Cleared the messages set aside", zh: "清除搁置的消息" },
  "shard.add": { en: "Added a shard", zh: "添加分片" },
  "shard.move": { en: "Moved games between shards", zh: "在分片间迁移游戏" },
};

/** The details that have words. Any other is shown under its name in the API. */
const DETAILS = {
  score: { en: "Score: {value}", zh: "成绩：{value}" },
  score_ids: { en: "Scores: {value}", zh: "成绩编号：{value}" },
  time_spent: { en: "Time: {value} s", zh: "用时：{value} 秒" },
  part: { en: "Part: {value}", zh: "环节：{value}" },
  group: { en: "Group: {value}", zh: "分组：{value}" },
  name: { en: "Name: {value}", zh: "名称：{value}" },
  role: { en: "Role: {value}", zh: "角色：{value}" },
  games: { en: "Games: {value}", zh: "游戏：{value}" },
  fields: { en: "Fields: {value}", zh: "字段：{value}" },
  visibility: { en: "Visibility: {value}", zh: "可见性：{value}" },
  frozen: { en: "Frozen: {value}", zh: "封榜：{value}" },
  closed: { en: "Closed: {value}", zh: "已结束：{value}" },
  shown: { en: "Shown: {value}", zh: "显示：{value}" },
  revealed: { en: "Places revealed: {value}", zh: "已揭晓名次：{value}" },
  round: { en: "Round: {value}", zh: "轮次：{value}" },
  format: { en: "Format: {value}", zh: "格式：{value}" },
  mode: { en: "Mode: {value}", zh: "方式：{value}" },
  imported: { en: "New scores: {value}", zh: "新成绩：{value}" },
  corrected: { en: "Corrected: {value}", zh: "已更正：{value}" },
  duplicates: { en: "Already there: {value}", zh: "已存在：{value}" },
  members: { en: "Members: {value}", zh: "成员：{value}" },
  verdict: { en: "Verdict: {value}", zh: "结论：{value}" },
};

const actionWords = translator(ACTIONS);
const detailWords = translator(DETAILS);

const t = translator({
  yes: { en: "yes", zh: "是" },
  no: { en: "no", zh: "否" },
  more: { en: "{count} more", zh: "另外 {count} 个" },
  mergedInto: { en: "Merged into {id}", zh: "并入 {id}" },
  erased: { en: "An erased user", zh: "已删除的用户" },
  adminToken: { en: "Admin token", zh: "管理令牌" },
  serverKey: { en: "Server key", zh: "服务器密钥" },
});

const LONGEST_LIST = 12;

export const ACTION_NAMES = Object.keys(ACTIONS);

/** @param {string} action */
export function actionLabel(action) {
  return Object.hasOwn(ACTIONS, action)
    ? actionWords(/** @type {keyof typeof ACTIONS} */ (action))
    : action;
}

/**
 * A key or a person has an id, so one whose name is "admin token" is not taken for it.
 * @param {Entry} entry
 */
export function actorLabel({ actor, key_id, actor_id }) {
  if (key_id || actor_id) return actor;
  if (actor === "admin token") return t("adminToken");
  return actor === "server key" ? t("serverKey") : t("erased");
}

/** @param {string | number | boolean | string[]} value */
function valueWords(value) {
  if (typeof value === "boolean") return t(value ? "yes" : "no");
  if (typeof value === "number") return formatNumber(value);
  if (typeof value === "string") return value;
  if (value.length <= LONGEST_LIST) return listOf(value);
  const rest = t("more", { count: value.length - LONGEST_LIST });
  return listOf([...value.slice(0, LONGEST_LIST), rest]);
}

/**
 * What an act was done to: `facts` for a reader, and `ids` for looking it up.
 * @param {Entry} entry
 */
export function subjectOf({ action, user_id, user_name, user_erased, merge_into, details = {} }) {
  const shown = { ...details };
  if (action === "game.configure" && Array.isArray(shown.fields)) {
    shown.fields = shown.fields.map(settingLabel);
  }
  if (typeof shown.role === "string") shown.role = roleName(shown.role);
  const facts = [
    user_erased ? t("erased") : user_name,
    merge_into && t("mergedInto", { id: merge_into }),
  ];
  const ids = [user_id && `user_id ${user_id}`];
  for (const name of new Set([...Object.keys(DETAILS), ...Object.keys(shown)])) {
    const value = valueWords(shown[name] ?? "");
    if (value === "") continue;
    if (Object.hasOwn(DETAILS, name)) {
      facts.push(detailWords(/** @type {keyof typeof DETAILS} */ (name), { value }));
    } else {
      ids.push(`${name} ${value}`);
    }
  }
  return { facts: facts.filter(Boolean).join(" · "), ids: ids.filter(Boolean).join(" · ") };
}
