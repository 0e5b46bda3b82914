import { translator } from "../lib/i18n.js";

// The document itself is in English only.
export const t = translator({
  title: { en: "API reference", zh: "API 参考" },
  stage: { en: "Stage {stage}", zh: "{stage} 阶段" },
  from: { en: "from {stage}", zh: "{stage} 起提供" },
  search: { en: "Search", zh: "搜索" },
  searchHint: { en: "Path, word or error code", zh: "路径、关键词或错误码" },
  contents: { en: "Contents", zh: "目录" },
  found: { en: "{count} operations", one: "1 operation", zh: "{count} 个接口" },
  nothing: { en: "No operation of this stage matches.", zh: "当前阶段没有匹配的接口。" },
  loading: { en: "Loading…", zh: "加载中…" },
  retry: { en: "Try again", zh: "重试" },
  credentials: { en: "Credentials", zh: "凭证" },
  namedKey: { en: "Named key", zh: "命名密钥" },
  none: { en: "No credential", zh: "无需凭证" },
  adminToken: { en: "Admin token", zh: "管理令牌" },
  serverKey: { en: "Server key", zh: "服务器密钥" },
  playerToken: { en: "Player token", zh: "玩家令牌" },
  invitation: { en: "Personal link", zh: "专属链接" },
  parameters: { en: "Parameters", zh: "参数" },
  body: { en: "Body", zh: "请求体" },
  replies: { en: "Replies", zh: "响应" },
  example: { en: "Example {status}", zh: "{status} 响应示例" },
  fields: { en: "Fields", zh: "字段" },
  required: { en: "required", zh: "必填" },
  default: { en: "default {value}", zh: "默认 {value}" },
  characters: { en: "up to {count} characters", zh: "最多 {count} 个字符" },
  items: { en: "up to {count} items", zh: "最多 {count} 项" },
  copy: { en: "Copy", zh: "复制" },
  copied: { en: "Copied", zh: "已复制" },
});

/** @param {string} scheme one of the document's, or "" for none */
export function credentialName(scheme) {
  return t(/** @type {Parameters<typeof t>[0]} */ (scheme || "none"));
}
