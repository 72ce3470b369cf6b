//! Connects the transports to the agenda and to memory.

use messenger::Hooks;

pub const HOOKS: Hooks = Hooks {
    wake: |tx, chat| Box::pin(async move { tx.enqueue(&agenda::Alarm(chat.space())).await }),
    forget_message_ids: |tx, group| {
        Box::pin(async move {
            memory::messages::forget_telegram_ids(tx, group).await?;
            memory::documents::forget_telegram_ids(tx, group).await?;
            agenda::reminders::forget_telegram_ids(tx, group).await
        })
    },
};
