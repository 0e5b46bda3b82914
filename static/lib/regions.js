import { language } from "./i18n.js";

/** @type {Record<string, string>} China's provincial-level divisions, by the server's ids for them. */
const CHINESE_NAMES = {
  beijing: "北京",
  tianjin: "天津",
  hebei: "河北",
  shanxi: "山西",
  "inner-mongolia": "内蒙古",
  liaoning: "辽宁",
  jilin: "吉林",
  heilongjiang: "黑龙江",
  shanghai: "上海",
  jiangsu: "江苏",
  zhejiang: "浙江",
  anhui: "安徽",
  fujian: "福建",
  jiangxi: "江西",
  shandong: "山东",
  henan: "河南",
  hubei: "湖北",
  hunan: "湖南",
  guangdong: "广东",
  guangxi: "广西",
  hainan: "海南",
  chongqing: "重庆",
  sichuan: "四川",
  guizhou: "贵州",
  yunnan: "云南",
  tibet: "西藏",
  shaanxi: "陕西",
  gansu: "甘肃",
  qinghai: "青海",
  ningxia: "宁夏",
  xinjiang: "新疆",
  taiwan: "台湾",
  "hong-kong": "香港",
  macau: "澳门",
};

/**
 * A region's name in the page's language. An id is its English name as a slug.
 * @param {string} id
 */
export function regionName(id) {
  if (language() === "zh" && Object.hasOwn(CHINESE_NAMES, id)) return CHINESE_NAMES[id];
  return id.replaceAll("-", " ").replace(/\b[a-z]/g, (initial) => initial.toUpperCase());
}
