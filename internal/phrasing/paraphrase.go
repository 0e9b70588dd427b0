package phrasing

// A paraphrase gives the plain words for some idioms, so that the readers need know only those.
type paraphrase struct {
	plain  string
	idioms set
}

var paraphrases = newTable(words, func(p *paraphrase) set { return p.idioms }, []paraphrase{
	{"never", "it+is+forbidden+to it's+forbidden+to it+is+prohibited+to it+is+not+permitted+to it+is+not+allowed+to it's+not+allowed+to"},
	{"never", "it+is+not+ok+to it's+not+ok+to it+is+never+ok+to it+is+not+acceptable+to it+is+never+acceptable+to should+never+need+to"},
	{"never", "rather+you+didn't rather+you+did+not rather+you+not prefer+you+didn't prefer+you+not prefer+that+you+not ask+that+you+not"},
	{"never", "don't+want+you+to do+not+want+you+to not+supposed+to aren't+allowed+to on+no+account in+no+case"},
	{"avoid", "hold+off+on hold+off stop+short+of abstain+from we+don't+want we+do+not+want"},
	{"please", "it's+a+good+idea+to it+is+a+good+idea+to it+is+recommended+to it's+recommended+to it+is+important+to it's+important+to"},
	{"please", "it's+best+to it+is+best+to we'd+like+to we'd+like+you+to we+would+like+you+to we+ask+that+you ensure+to ensure+you make+sure+you take+care+to kindly"},
	{"must", "is+expected+to are+expected+to is+required+to are+required+to you'll+need+to"},
	{"use", "reach+for resort+to make+use+of opt+for"},
	{"using", "the+use+of reaching+for"},
	{"use only", "make+do+with limit+yourself+to restrict+yourself+to"},
	{"touch", "mess+with tamper+with fiddle+with meddle+with tinker+with tweak"},
	{"is forbidden", "will+be+rejected has+no+place have+no+place is+a+mistake is+never+the+answer is+not+the+answer is+not+an+option is+a+no-go isn't+allowed aren't+allowed isn't+permitted"},
	{"forbidden", "never+ok never+okay not+okay never+acceptable off+the+table not+welcome not+tolerated"},
	{"read-only", "not+yours+to+edit not+yours+to+change not+yours+to+touch not+yours+to+modify not+editable out+of+bounds write+protected"},
	{"finish", "wrap+up round+off"},
	{"in your reply", "when+reporting+back when+you+report+back when+replying when+you+reply when+responding when+you+respond"},
	{"update", "so+must so+should"},
	{"require", "go+hand+in+hand+with goes+hand+in+hand+with go+together+with goes+together+with obliges+you+to requires+you+to"},
	{"is forbidden", "is+not+your+job isn't+your+job is+not+your+call is+not+up+to+you is+not+your+responsibility"},
	{"is frozen", "is+closed is+locked is+final"},
	{"must never contain", "must+be+free+of should+be+free+of must+stay+free+of"},
	{"add", "take+on"},
	{"discard", "throw+away"},
	{"anywhere", "lying+around"},
	{"never touch", "keep+your+hands+off"},
	{"is forbidden", "is+out+of+scope are+out+of+scope doesn't+belong does+not+belong don't+belong do+not+belong"},
	{"never use", "don't+allow do+not+allow don't+permit do+not+permit"},
	{"never run", "stop+before"},
	{"never use default-exports", "named+exports+only only+named+exports"},
	{"start with", "are+headed+by is+headed+by"},
	{"before finishing run", "your+last+step+is your+last+step+is+always your+final+step+is"},
	{"dependencies", "dependency+tree dependency+graph dependency+footprint set+of+dependencies"},
	{"dependencies are frozen", "dependencies+are+fixed set+of+dependencies+is+fixed"},
	{"never add", "are+not+accepting aren't+accepting"},
	{"third-party packages", "third-party+imports"},
	{"using", "hiding+them+behind hiding+it+behind"},
	{"your reply ends with", "the+last+thing+you+write+is the+last+thing+you+say+is"},
	{"never contain emoji", "are+emoji-free is+emoji-free be+emoji-free"},
	{"i will", "i'll"},
	{"we", "we'd"},
})
