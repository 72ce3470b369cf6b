//! The shopping list and the named ones.

use memory::goods::Aisle;

texts! {
    shopping_list() => "🛒 Shopping list", "🛒 Список покупок";
    all_bought() => "🛒 All bought", "🛒 Всё куплено";
    nothing_to_buy() => "The shopping list is empty. Say \"buy milk and bread\".", "Список покупок пуст. Напишите: «купи молоко и хлеб».";
    added_to_list(names) => "Added to the shopping list: {names}. /shopping", "Добавил в список покупок: {names}. /shopping";
    added_to_named_list(list, names) => "Added to \"{list}\": {names}", "Добавил в список «{list}»: {names}";
    already_on_the_list() => "That is on the list already.", "Это уже есть в списке.";
    not_on_the_list(names) => "Not on the list: {names}", "Нет в списке: {names}";
    stays_on_the_list(names) => "Still on the list: {names}", "Остаётся в списке: {names}";
    bought(names) => "Bought: {names}", "Куплено: {names}";
    ticked(names) => "Ticked: {names}", "Отмечено: {names}";
    unticked(names) => "No longer ticked: {names}", "Отметки сняты: {names}";
    list_is_full(most) => "Nothing was added: a list holds up to {most} entries. Clear some first.",
        "Ничего не добавил: в списке может быть до {most} пунктов. Сначала уберите лишнее.";
    buy(what) => "buy {what}", "купить {what}";
    kept_off_the_list() => "It may be a present or private, so I kept it off the family's list. /shopping with its name puts it there.",
        "Похоже на подарок или что-то личное, поэтому в семейный список я это не внёс. Внести всё равно: /shopping и название.";
    add_to_family_list(names) => "Add to the family's shopping list?\n{names}", "Добавить в семейный список покупок?\n{names}";
    add_to_shared_list(list, names) => "Add to \"{list}\"?\n{names}", "Добавить в список «{list}»?\n{names}";
    add_them() => "Add", "Добавить";
    which_entry_to_tick() => "Which one shall I tick?", "Что именно отметить?";
    which_entry_to_remove() => "Which one shall I take off the list?", "Что именно убрать из списка?";
    what_to_add(list) => "What shall I add to {list}?", "{list}: что добавить?";
    ask_list_name() => "What shall the list be called?", "Как назвать список?";

    your_lists() => "Your lists", "Ваши списки";
    how_to_make_a_list() => "For a new one, say \"add sunscreen to the packing list\".", "Чтобы завести новый, напишите: «добавь пластырь в список для аптеки».";
    list_is_empty() => "Nothing is on it.", "В нём пока пусто.";
    new_list() => "A new list:", "Новый список:";
    only_you_see_it() => "Only you see it.", "Его видите только вы.";
    list_renamed(old, new) => "The list \"{old}\" is now \"{new}\".", "Список «{old}» теперь называется «{new}».";
    list_deleted(name) => "Deleted the list \"{name}\".", "Список «{name}» удалён.";
    list_deleted_by(name, list) => "👪 {name} deleted the list \"{list}\".", "👪 Список «{list}» удалён ({name}).";
    untick_all() => "Untick all", "Снять отметки";
    delete_list() => "Delete list", "Удалить список";
    no_such_list(name) => "You have no list called \"{name}\". /lists shows them all.", "Списка «{name}» у вас нет. Все списки: /lists.";
    list_exists(name) => "There is a list called \"{name}\" already. Rename one of the two first.", "Список «{name}» уже есть. Сначала переименуйте один из двух.";
    list_gone() => "That list is no longer there. /lists shows them all.", "Этого списка больше нет. Все списки: /lists.";
    list_name_too_long(most) => "A list's name may have up to {most} characters.", "В названии списка может быть до {most} знаков.";
    too_many_lists(most) => "There may be up to {most} lists. Delete one in /lists first.", "Списков может быть не больше {most}. Сначала удалите ненужный: /lists.";
    shopping_list_is_fixed() => "The shopping list keeps its name, and is always the family's. For another, say \"new list: pharmacy\".",
        "Список покупок всегда общий и не переименовывается. Чтобы завести другой, напишите: «новый список: аптека».";
    lists() => "Lists", "Списки";
}

impl super::Texts {
    pub fn aisle(self, aisle: Aisle) -> &'static str {
        match aisle {
            Aisle::Produce => self.pick("Fruit and vegetables", "Овощи и фрукты"),
            Aisle::Bakery => self.pick("Bread", "Хлеб"),
            Aisle::Dairy => self.pick("Dairy and eggs", "Молочное и яйца"),
            Aisle::MeatAndFish => self.pick("Meat and fish", "Мясо и рыба"),
            Aisle::Frozen => self.pick("Frozen", "Заморозка"),
            Aisle::Cupboard => self.pick("Cupboard", "Бакалея"),
            Aisle::SnacksAndDrinks => self.pick("Snacks and drinks", "Сладкое и напитки"),
            Aisle::Household => self.pick("Household", "Для дома"),
            Aisle::Toiletries => self.pick("Toiletries", "Гигиена и аптека"),
            Aisle::ChildrenAndPets => self.pick("Children and pets", "Детям и животным"),
            Aisle::Other => self.pick("Other", "Остальное"),
        }
    }
}
