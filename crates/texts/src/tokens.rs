//! Tokens for the HTTP API and MCP.

texts! {
    token_issued() =>
        "With this token a program can read, change and erase your facts, preferences and reminders over the HTTP API \
         and MCP. It can't read our chat. I show it only once, so copy it now; /tokens lets you revoke it.",
        "С этим токеном программа сможет читать, менять и стирать ваши факты, предпочтения и напоминания через HTTP API \
         и MCP. Нашу переписку она не прочтёт. Показываю его один раз, так что скопируйте сейчас; отозвать можно в /tokens.";
    api_is_not_set_up() => "The API answers only once the bot's owner has switched it on.", "API заработает, когда владелец бота его включит.";
    api_may_be_off() =>
        "The API answers only once the owner sets TG_HTTP_ADDR or runs `todo_bot serve`.",
        "API заработает, когда владелец задаст TG_HTTP_ADDR или запустит `todo_bot serve`.";
    hide_token() => "Copied, hide it", "Готово, скрыть";
    revoke() => "Revoke", "Отозвать";
    revoked(token) => "Revoked: {token}.", "Токен {token} отозван.";
    tokens() => "Your tokens", "Ваши токены";
    no_tokens() =>
        "You have no tokens. /token NAME makes one, for another assistant or program.",
        "У вас нет токенов. /token НАЗВАНИЕ создаст токен для другого помощника или программы.";
    token_line(token, made, used) => "{token} — made {made}, {used}", "{token} — создан {made}, {used}";
    token_used(day) => "last used {day}", "последнее обращение {day}";
    token_unused() => "never used", "не использовался";
    too_many_tokens(most) => "You can have {most} tokens at most. Revoke one first.", "Токенов может быть не больше {most}. Сначала отзовите ненужный.";
}
