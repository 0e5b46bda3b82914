import { translator } from "../lib/language.js";

const WORDS = {
  defaultTitle: { en: "Quiz Leaderboard", zh: "答题竞赛排行榜" },
  otherLanguage: { en: "中文", zh: "English" },
  light: { en: "Light", zh: "浅色" },
  dark: { en: "Dark", zh: "深色" },

  // The form
  name: { en: "Name", zh: "姓名" },
  score: { en: "Score", zh: "分数" },
  minutes: { en: "Time (minutes)", zh: "用时（分）" },
  seconds: { en: "Time (seconds)", zh: "用时（秒）" },
  minutesUnit: { en: "min", zh: "分" },
  secondsUnit: { en: "s", zh: "秒" },
  submit: { en: "Submit", zh: "提交" },
  nameEmpty: { en: "Enter a name.", zh: "请输入姓名。" },
  nameLong: { en: "A name can have at most 128 characters.", zh: "姓名不能超过 128 个字符。" },
  nameControl: {
    en: "A name cannot contain tabs or other control characters.",
    zh: "姓名不能包含制表符等控制字符。",
  },
  scoreRange: {
    en: "The score must be a whole number from 0 to 100.",
    zh: "分数必须是 0 到 100 的整数。",
  },
  timeRange: {
    en: "The time must be above 0, such as 42.5 s or 1 min 5 s.",
    zh: "用时必须大于 0，例如 42.5 秒或 1 分 5 秒。",
  },
  timeParts: {
    en: "Give the time as whole minutes and fewer than 60 seconds, or as seconds alone.",
    zh: "分钟须为整数，秒数须小于 60；也可以只填秒数。",
  },
  timeLong: { en: "That time is too long to be right.", zh: "用时过长，请检查。" },
  timeDigits: { en: "The time can have at most three decimals.", zh: "用时最多保留三位小数。" },
  ranked: {
    en: "Saved. {name} is number {rank} of {total}.",
    zh: "已保存。{name} 排名第 {rank}，共 {total} 人。",
  },
  notImproved: {
    en: "Saved. The earlier {score} in {time} still counts: {name} is number {rank} of {total}.",
    zh: "已保存。仍以之前的 {score} 分（{time}）为准：{name} 排名第 {rank}，共 {total} 人。",
  },

  // The table
  board: { en: "Leaderboard", zh: "排行榜" },
  top: { en: "Top {count}", zh: "前 {count} 名" },
  search: { en: "Find a name", zh: "查找姓名" },
  matches: { en: "Found: {count}", zh: "找到 {count} 人" },
  noMatch: { en: "Nobody by that name.", zh: "没有找到这个姓名。" },
  noScores: { en: "No scores yet. The top spot is waiting.", zh: "还没有成绩，榜首虚位以待。" },
  more: {
    en: "{count} more not shown. Find a name to see its rank.",
    zh: "另有 {count} 人未显示，可查找姓名查看排名。",
  },
  tieByTime: {
    en: "Third and fourth have the same score: the shorter time decides.",
    zh: "第 3、4 名同分，用时短者在前。",
  },
  tieByArrival: {
    en: "Third and fourth have the same score and time: the earlier entry decides.",
    zh: "第 3、4 名分数和用时都相同，先提交者在前。",
  },
  rank: { en: "Rank", zh: "排名" },
  time: { en: "Time", zh: "用时" },
  submitted: { en: "Submitted", zh: "提交时间" },
  participants: { en: "Players", zh: "参赛人数" },
  average: { en: "Average", zh: "平均分" },
  highest: { en: "Highest", zh: "最高分" },
  lowest: { en: "Lowest", zh: "最低分" },

  // Corrections
  edit: { en: "Edit", zh: "管理" },
  attemptsOf: { en: "Entries of {name}", zh: "{name} 的记录" },
  bestCounts: {
    en: "The best entry that remains is the one that counts.",
    zh: "删除后，以剩余记录中的最好成绩为准。",
  },
  delete: { en: "Delete", zh: "删除" },
  undo: { en: "Undo", zh: "撤销" },
  done: { en: "Done", zh: "完成" },
  clear: { en: "Clear the leaderboard", zh: "清空排行榜" },
  clearQuestion: { en: "Clear the leaderboard?", zh: "确定清空排行榜？" },
  clearWarning: {
    en: "Every score will be deleted. Only a backup can bring them back.",
    zh: "所有成绩都将被删除，只能通过备份恢复。",
  },
  cancel: { en: "Cancel", zh: "取消" },
  backUp: { en: "Back up first", zh: "先备份" },
  confirmClear: { en: "Delete all", zh: "确认清空" },
  cleared: { en: "The leaderboard is cleared.", zh: "排行榜已清空。" },

  // Files
  tools: { en: "Organiser's tools", zh: "组织者工具" },
  contestTitle: { en: "Contest title", zh: "比赛名称" },
  exportCsv: { en: "Export for Excel (CSV)", zh: "导出表格（CSV）" },
  exportJson: { en: "Export a backup (JSON)", zh: "导出备份（JSON）" },
  loadBackup: { en: "Load a backup", zh: "导入备份" },
  loaded: {
    en: "Entries added: {added}. Already here: {present}.",
    zh: "已导入 {added} 条记录，另有 {present} 条已存在。",
  },
  notABackup: {
    en: "Nothing was loaded: {file} is damaged, or is not a backup from this page.",
    zh: "未导入任何记录：{file} 已损坏，或不是本页面导出的备份。",
  },
  savePage: { en: "Save this page", zh: "保存本页面" },
  pageSaved: {
    en: "The saved page works with no server or network. It keeps scores of its own: to take these along, export a backup and load it there.",
    zh: "保存的页面无需服务器和网络即可使用。它的成绩单独存放：如需带上现有成绩，请导出备份后在那里导入。",
  },
  whereKept: {
    en: "Scores are kept in this browser only. To move up to a shared leaderboard, import either export on a Ladder server.",
    zh: "成绩只保存在当前浏览器中。如需多人共享，可将任一导出文件导入 Ladder 服务器。",
  },

  // Saved copies
  beforeMoving: {
    en: "These scores belong to this file, under its present name and folder. Export a backup before you move or rename it.",
    zh: "这些成绩对应本文件当前的名称和位置。移动或重命名文件之前，请先导出备份。",
  },
  otherCopies: { en: "Scores of other copies of this page", zh: "本页面其他副本的成绩" },
  earlierVersion: { en: "Saved by an earlier version", zh: "旧版本保存的页面" },
  copyHolds: {
    en: "Entries: {count}. Latest: {last}.",
    zh: "共 {count} 条记录，最近一条：{last}。",
  },
  loadCopy: { en: "Copy here", zh: "复制到这里" },

  // Storage
  full: {
    en: "Not saved: this browser's storage is full. Export a backup, free some space and try again.",
    zh: "未保存：浏览器存储空间已满。请先导出备份，清理空间后重试。",
  },
  blocked: {
    en: "Nothing can be saved: this browser blocks storage. Allow site data for this page, then reload.",
    zh: "无法保存：浏览器禁止了本地存储。请允许本页面保存网站数据，然后刷新。",
  },
  damaged: {
    en: "The stored scores are damaged, so the table may be incomplete. Nothing will be saved over them until you choose to carry on.",
    zh: "已保存的数据有损坏，榜单可能不完整。在你选择继续之前，不会覆盖这些数据。",
  },
  refusedWhileDamaged: {
    en: "Not saved: first deal with the damaged data, at the top of the page.",
    zh: "未保存：请先在页面顶部处理损坏的数据。",
  },
  saveDamaged: { en: "Download the damaged data", zh: "下载损坏的数据" },
  setAside: { en: "Keep a copy and carry on", zh: "留存副本并继续" },

  // The wall
  projector: { en: "Projector", zh: "大屏" },
  secondScreen: { en: "Projector in a new tab", zh: "在新标签页打开大屏" },
  podium: { en: "Podium", zh: "颁奖" },
  fullScreen: { en: "Full screen", zh: "全屏" },
  back: { en: "Back", zh: "返回" },
  page: { en: "Page {page} of {pages}", zh: "第 {page} / {pages} 页" },
  unreadable: {
    en: "Some scores cannot be read. Go back for details.",
    zh: "部分成绩无法读取，请返回查看。",
  },
  reveal: { en: "Reveal number {place}", zh: "揭晓第 {place} 名" },
  revealKeys: { en: "Space or → reveals the next place", zh: "按空格或 → 揭晓下一位" },
  result: { en: "{score} pts · {time}", zh: "{score} 分 · {time}" },
};

/** @typedef {keyof typeof WORDS} Word */

export const t = translator(WORDS);
