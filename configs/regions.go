package configs

// Regions lists where a user may be from.
type Regions struct {
	IDs []string `koanf:"ids"`
	// Cold regions' boards are filtered from the global one when asked for, instead of kept on every write.
	Cold []string `koanf:"cold"`
	// MapFile is a GeoJSON file for the pages to draw instead of their own map.
	MapFile string `koanf:"map_file"`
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
