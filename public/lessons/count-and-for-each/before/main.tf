locals {
  names = ["ada", "ben", "cleo"]
}

# Numbered: desk[0], desk[1] and so on.
resource "terraform_data" "desk" {
  count            = length(local.names)
  triggers_replace = local.names[count.index]
}

# Named: locker["ben"] and so on.
resource "terraform_data" "locker" {
  for_each         = toset(local.names)
  triggers_replace = each.key
}
