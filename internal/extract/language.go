package extract

import (
	"strings"
	"unicode"
)

// NotEnglish is the reason given for text in another language, whether it became an uncheckable rule or was skipped.
const NotEnglish = "not in English, the only language that extraction reads"

// A tongue is what gives a language away, and what marks an instruction in it.
type tongue struct {
	name    string
	common  string // frequent words that English lacks; a language with its own script needs none
	markers string // whole words
	stems   string // found anywhere, for scripts without spaces and for inflected words
}

var tongues = []tongue{
	{name: "Chinese", stems: "必须 必須 禁止 不要 不得 不能 不可 不应 不應 不允许 不允許 严禁 嚴禁 切勿 请 請 应该 應該 应当 務必 务必 始终 总是 一律 避免 确保 確保 优先 優先 使用 保持 遵循 需要"},
	{name: "Japanese", stems: "ください 下さい 必ず 必須 禁止 しない ないで すること ないこと べき なければ てはいけ てはなら 避け 常に 使用する 使う 従う"},
	{name: "Korean", stems: "반드시 금지 하지 마세요 말것 마십시오 하세요 하십시오 해야 항상 절대 필수 않는다 사용한다 사용합니다"},
	{name: "Russian and Ukrainian", markers: "не всегда никогда нельзя надо нужно завжди ніколи", stems: "должн должен обязательн запрещ используй использовать избега следует следуй запускай йте повин заборон"},
	{name: "Arabic, Hebrew, Hindi and Thai", markers: "لا يجب استخدم تجنب אל אסור חובה תמיד", stems: "हमेशा चाहिए करें ห้าม ต้อง อย่า"},
	{
		name: "Spanish", common: "el la los las del que para por una con es en de se antes siempre nunca debe usa hagas archivos",
		markers: "no nunca siempre debe debes deben usa usar utiliza utilizar evita evitar prohibido obligatorio ejecuta ejecutar asegúrate mantén",
	},
	{
		name: "Portuguese", common: "não uma com para que dos das em de da na ao são antes sempre nunca deve faça arquivos",
		markers: "não nunca sempre deve devem use usar utilize evite evitar proibido obrigatório execute rode mantenha",
	},
	{
		name: "French", common: "le la les des du une est et pour dans avec sur pas ne de avant toujours jamais doit utilisez fichiers",
		markers: "ne jamais toujours doit doivent devez faut utilise utiliser utilisez éviter évitez interdit obligatoire lancez exécutez",
	},
	{
		name: "German", common: "der die das und ist nicht mit für von den dem ein eine zu auf im vor werden immer nie niemals keine verwenden verwende bitte dateien",
		markers: "nicht nie niemals immer muss müssen soll sollen sollte darf dürfen kein keine verwende verwenden nutze vermeide vermeiden verboten bitte",
	},
	{
		name: "Italian", common: "il la le gli di che della una con sono non prima sempre mai deve usa",
		markers: "non mai sempre deve devono devi usa usare evita evitare vietato obbligatorio esegui",
	},
	{
		name: "Dutch", common: "de het een van en niet voor met zijn altijd nooit geen gebruik moet",
		markers: "niet nooit altijd moet moeten geen gebruik vermijd verboden",
	},
	{
		name: "Polish, Turkish, Indonesian and Vietnamese", common: "nie się jest oraz dla zawsze nigdy używaj ve bir için ile asla yang dan untuk dengan jangan selalu gunakan không và của các phải luôn dùng",
		markers: "nie zawsze nigdy należy musi używaj asla daima kullan kullanın jangan selalu harus wajib gunakan không phải luôn đừng",
	},
}

var (
	english = wordSet(`the and of to is are for with that this not be it or if when you always never must should don't
		use run from by on at before after all`)
	foreignWords, foreignMarkers, foreignStems = indexTongues()
)

func indexTongues() (common, markers map[string]bool, stems []string) {
	var all tongue
	for _, t := range tongues {
		all.common += " " + t.common
		all.markers += " " + t.markers
		stems = append(stems, strings.Fields(t.stems)...)
	}
	return wordSet(all.common), wordSet(all.markers), stems
}

// language reports whether a text's prose is not English, and if so whether it looks like an instruction.
func language(text string) (foreign, directive bool) {
	if isASCII(text) && isPlainlyEnglish(text) {
		return false, false
	}
	var latin, other, native, borrowed int
	marked, inCode := false, true
	for part := range strings.SplitSeq(text, "`") {
		if inCode = !inCode; inCode {
			continue
		}
		for word := range strings.FieldsFuncSeq(part, endsWord) {
			if n := nonLatinLetters(word); n > 0 {
				other += n
			} else {
				latin++
			}
			word = strings.ToLower(strings.TrimSuffix(word, "."))
			switch {
			case english[word]:
				native++
			case foreignWords[word]:
				borrowed++
			}
			marked = marked || (other > 0 || !english[word]) && foreignMarkers[word]
		}
	}
	// English may quote a few foreign words, and other languages borrow English terms freely.
	byScript := other >= 2 && (native == 0 && 2*other > latin || other > 3*latin)
	if !byScript && (borrowed < 2 || borrowed <= 2*native) {
		return false, false
	}
	if lower := strings.ToLower(text); byScript {
		for _, stem := range foreignStems {
			marked = marked || strings.Contains(lower, stem)
		}
	} else {
		marked = marked || strings.HasPrefix(lower, "use ")
	}
	return true, marked
}

// isPlainlyEnglish settles most text quickly: another language would show a common word between spaces.
func isPlainlyEnglish(text string) bool {
	for word := range strings.SplitSeq(text, " ") {
		if word == "the" || word == "and" {
			return true
		}
		if foreignWords[word] {
			return false
		}
	}
	first, _, _ := strings.Cut(text, " ")
	return !foreignWords[strings.ToLower(first)]
}

// endsWord keeps paths and names such as de-DE whole.
func endsWord(c rune) bool {
	return !unicode.IsLetter(c) && c != '\'' && c != '-' && c != '/' && c != '.' && c != '_' && (c < 0x80 || !unicode.IsMark(c))
}

func nonLatinLetters(word string) (n int) {
	for _, c := range word {
		if c >= 0x370 && unicode.IsLetter(c) && !unicode.In(c, unicode.Latin, unicode.Common) {
			n++
		}
	}
	return n
}
