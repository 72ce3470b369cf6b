//! Photos and files: consent, what was found in them, and why one is not read.

texts! {
    ask_to_send_pictures(host) =>
        "To read a picture or a scan I have to send it to the model at {host}. I can't mask passwords, card numbers or \
         anything else inside a picture. May I send yours? I ask once; /pictures changes your answer.",
        "Чтобы прочитать фото или скан, мне нужно отправить его модели на {host}. Скрыть пароли, номера карт и всё \
         остальное внутри картинки я не могу. Можно отправлять ваши? Спрошу один раз; изменить ответ — /pictures.";
    do_send_pictures() => "Yes, read my pictures", "Да, читать мои фото";
    never_send_pictures() => "No, never send them", "Нет, не отправлять";
    pictures_take_a_button() => "Please answer that with a button above.", "На это ответьте, пожалуйста, кнопкой выше.";
    pictures_are_sent(host) =>
        "I send your pictures to {host} to read them, unmasked. /pictures changes that.",
        "Ваши фото я отправляю для чтения на {host}, ничего в них не скрывая. Изменить — /pictures.";
    pictures_are_not_sent() =>
        "I don't send your pictures to the model, so I can't read them. /pictures changes that.",
        "Ваши фото я модели не отправляю, поэтому прочитать их не могу. Изменить — /pictures.";
    pictures_need_model() =>
        "I can't read pictures or scans without a model that sees them: set OPENAI_API_KEY, and TG_VISION_MODEL if need be.",
        "Фото и сканы я не прочитаю без модели, которая их видит: задайте OPENAI_API_KEY и, если нужно, TG_VISION_MODEL.";
    model_has_no_vision() =>
        "The model can't see pictures. Name one that can in TG_VISION_MODEL, or set that to off.",
        "Эта модель не видит картинок. Укажите другую в TG_VISION_MODEL или поставьте там off.";
    pictures_not_set_up() =>
        "I can't read pictures or scans until the bot's owner sets that up.",
        "Я не могу читать фото и сканы, пока владелец бота это не настроит.";
    files_need_memory() =>
        "Reading a photo or a file keeps its text, and chat memory is off. /set chat_memory_enabled on turns it on.",
        "Текст прочитанного фото или файла сохраняется, а память чата выключена. Включить: /set chat_memory_enabled on.";
    can_bring_it_back() =>
        "I can still bring it back: reply to it with \"remind me about this tomorrow\".",
        "Зато могу напомнить: ответьте на сообщение «напомни об этом завтра».";

    file_too_big(megabytes) => "The file is over {megabytes} MB, which is more than I can fetch.", "Файл больше {megabytes} МБ, такой я не скачаю.";
    file_out_of_reach() => "I couldn't fetch the file from Telegram. Please send it again.", "Не получилось скачать файл из Telegram. Пришлите его ещё раз.";
    files_out_of_reach() =>
        "I can't get at the files of this Bot API server. Its owner can set TELEGRAM_API_DIR to the server's folder.",
        "Мне недоступны файлы этого сервера Bot API. Владелец может указать его папку в TELEGRAM_API_DIR.";
    file_of_unknown_kind() =>
        "I can't read this kind of file. Send a PDF, a text file or a screenshot.",
        "Такие файлы я не читаю. Пришлите PDF, текстовый файл или снимок экрана.";
    picture_of_other_format() =>
        "I read only JPEG and PNG files. Send it as a photo, and Telegram will convert it.",
        "Из картинок я читаю только JPEG и PNG. Пришлите её как фото, и Telegram её преобразует.";
    picture_too_large(megabytes, megapixels) =>
        "The picture is over {megabytes} MB or {megapixels} megapixels. Send it as a photo, and Telegram will shrink it.",
        "Картинка больше {megabytes} МБ или {megapixels} мегапикселей. Пришлите её как фото, и Telegram её уменьшит.";
    file_is_damaged() => "The file is damaged. Send it again, or a screenshot of it.", "Файл повреждён. Пришлите его ещё раз или сделайте снимок экрана.";
    pdf_needs_password() => "The PDF needs a password. Send a screenshot of it.", "PDF закрыт паролем. Пришлите снимок экрана.";
    pdf_too_complex() =>
        "The PDF takes more time or memory than I allow. Send screenshots of the pages that matter.",
        "На этот PDF уходит слишком много времени или памяти. Пришлите снимки нужных страниц.";
    pdf_reader_failed() =>
        "I couldn't start my PDF reader; the bot's log says why. Send screenshots for now.",
        "Не получилось запустить чтение PDF, причина — в журнале бота. Пока пришлите снимки экрана.";
    pages_unread(pages) =>
        "I can't read these scanned or drawn pages: {pages}. Send them as photos or screenshots.",
        "Эти страницы — сканы или рисунки, которые я не прочитаю: {pages}. Пришлите их как фото или снимки экрана.";
    pictures_unread(pages) =>
        "I read only the text of these pages: {pages}. If a picture there matters, send a screenshot of it.",
        "На этих страницах я прочитал только текст: {pages}. Если важна картинка, пришлите её снимок.";
    only_first_pages(count) => "I read only the first {count} pages.", "Я прочитал только первые {count} страниц.";
    only_first_characters(count) => "I read only the first {count} characters.", "Я прочитал только первые {count} знаков.";
    only_first_files(count, megabytes) =>
        "I read up to {count} files or pictures and {megabytes} MB of pictures at once. Send the rest separately.",
        "За раз я читаю до {count} файлов или фото и до {megabytes} МБ картинок. Остальное пришлите отдельно.";
    too_much_for_model() =>
        "That is more than the model can read at once. Send fewer pages, or only the part that matters.",
        "Столько модель за раз не прочитает. Пришлите меньше страниц или только нужную часть.";
    model_could_not_read() => "The model couldn't read that. Please send it again later.", "Модель не смогла это прочитать. Пришлите ещё раз позже.";
    no_words_found() => "I found no words there.", "Слов я там не нашёл.";
    nothing_to_add() => "I found nothing to add. This is what I read, and /search will find it:", "Добавлять нечего. Вот что я прочитал, это найдётся через /search:";

    found_in_file() =>
        "I found these. Check them against the original, tap one to leave it out, then add the rest.",
        "Вот что я нашёл. Сверьте с оригиналом, нажмите на лишнее, чтобы убрать, и добавьте остальное.";
    left_out_for_time(things) => "Left out, since the time has passed or is unclear: {things}", "Пропустил, потому что время прошло или неясно: {things}";
    there_already(things) => "These were there already: {things}", "Это уже было записано: {things}";
    add_ticked_for_family(count) => "Add ({count}), events for the family", "Добавить ({count}), события — семье";
    on_shopping_list() => "shopping list", "список покупок";
    on_familys_shopping_list() => "the family's shopping list", "семейный список покупок";
    original() => "📎 Original", "📎 Оригинал";
    original_is_gone() => "I no longer have that file.", "Этого файла у меня больше нет.";
}
