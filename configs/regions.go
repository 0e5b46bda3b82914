package configs

// Regions lists where a user may be from.
type Regions struct {
	IDs []string `koanf:"ids"`
}

// chineseDivisions are the 34 provincial-level divisions, in the order of their official codes.
var chineseDivisions = []string{
	"beijing", "tianjin", "hebei", "shanxi", "inner-mongolia", "liaoning", "jilin", "heilongjiang",
	"shanghai", "jiangsu", "zhejiang", "anhui", "fujian", "jiangxi", "shandong",
	"henan", "hubei", "hunan", "guangdong", "guangxi", "hainan",
	"chongqing", "sichuan", "guizhou", "yunnan", "tibet",
	"shaanxi", "gansu", "qinghai", "ningxia", "xinjiang",
	"taiwan", "hong-kong", "macau",
}
