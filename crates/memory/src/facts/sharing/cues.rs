//! Words that tell whom a text is about, and delicate words. No such list is complete, so none of
//! them is a ground for sharing: they can only veto it.

pub(in crate::facts) const CHILDREN: &str = "son|sons|daughter*|kid|kids|child|childs|children*|baby|babys|toddler*|twins|\
    сын|сына|сыну|сыном|сыне|сыновь*|сынок|сынишк*|дочь|дочер*|дочк*|дочек|дети|детей|детям|детьми|ребен*|малыш*|близнец*";
pub(in crate::facts) const US: &str = "we|weve|were|our|ours|us|family|мы|нас|нам|наш|наша|наше|наши|нашего|нашей|нашему|нашу|наших|нашем|нашим|семейн*|семьей";
pub(in crate::facts) const SINGULAR: &str = "i|im|ive|id|ill|me|myself|я|меня|мне|мной";
pub(super) const KINSHIP: &str = "my|our|the|мой|моя|мои|наш|наша|наши|wife|husband|mother|father|mum|mom|dad|grandma|grandpa|dog|cat|\
    жена|муж|мама|папа|бабушка|дедушка|собака|кот|кошка";
pub(super) const SECRETS: &str = "gift*|present|presents|surpris*|secret*|dont tell|do not tell|doesnt know|mustnt know|keep it from|keep this from|between us|private*|personal*|\
    подар*|сюрприз*|секрет*|тайн*|не говори*|не рассказывай*|не знает|не должен знать|не должна знать|не от|между нами|личн*";
pub(super) const PARTNER: &str = "wife*|husband*|partner*|spouse*|girlfriend*|boyfriend*|fianc*|ex|lover*|in law|in laws|\
    жена|жены|жене|жену|женой|муж|мужа|мужу|мужем|супруг*|партнер*|бывш*|любовни*|теща|тещ*|свекр*";
pub(super) const DELICATE: &str = "divorc*|lawyer*|solicitor*|custody|court|resign*|fired|separat*|break up|broke up|argu*|fight*|fought|quarrel*|affair|cheat*|sex|kiss*|dating|met|\
    love|hate*|angry|annoy*|afraid|worr*|scared|ashamed|upset|unhappy|lie|lied|lying|confess*|admit*|told|stole|steal*|gay|bullied|\
    therap*|psych*|depress*|anxi*|pregnan*|ivf|diagnos*|cancer|drink*|drunk|drug*|smok*|debt*|loan*|owe|owes|salary|bonus|stash|\
    maybe|perhaps|probably|might|think|thinking|suspect*|seems|wish|\
    развод*|развест*|адвокат*|юрист*|опек*|суд|суде|увол*|расста*|ссор*|поссор*|поруга*|руга*|измен*|секс*|целова*|встреча*|люблю|ненави*|злюсь|бесит|боюсь|стыдно|обид*|\
    врет|совра*|призна*|сказал*|украл*|психо*|депресс*|тревог*|беремен*|эко|диагноз*|рак|пьет|пьян*|наркот*|курит|долг*|кредит*|\
    должны|зарплат*|преми*|заначк*|может быть|возможно|наверно*|кажется|дума*|подозрева*";
pub(super) const MEDICAL: &str = "hiv|std|sti|herpes|abortion*|paternity|dna|fertility|rehab|biops*|oncolog*|urolog*|gyn*|counsel*|mediat*|\
    вич|зппп|герпес*|аборт*|отцовств*|днк|бесплоди*|нарколог*|венеролог*|биопси*|онколог*|уролог*|гинеколог*|медиац*";
/// There "we" means colleagues or friends.
pub(super) const ELSEWHERE: &str = "office|boss|team|colleague*|coworker*|client*|customer*|company|project*|standup|stand up|sprint*|meeting*|\
    deploy*|release*|use|at work|staff|employees|friend*|band|офис*|начальни*|команд*|коллег*|клиент*|компани*|проект*|созвон*|стендап*|\
    планерк*|совещани*|релиз*|использу*|на работе|сотрудник*|отдел*|друг*|друз*|подруг*";
/// With one of these, all that is bought may be for someone or for an occasion.
pub(super) const PRESENTS: &str = "for her|for him|her birthday|his birthday|anniversary|valentine*|ring|earrings|necklace|flowers|bouquet|lingerie|\
    ей|ему|годовщин*|8 марта|кольцо|серьги|цветы|букет*";
pub(super) const INTIMATE_GOODS: &str = "pregnancy|antidepress*|condom*|contracept*|morning after|viagra|lube|\
    беременност*|антидепресс*|презерватив*|противозачат*|постинор*|виагр*|лубрикант*";
pub(super) const DENIAL: &str = "not|dont|never|off|не";
