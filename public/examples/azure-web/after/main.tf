# Two small edits: a larger plan, and geo-redundant
# backups. Is the database safe?

provider "azurerm" {
  features {}
}

resource "azurerm_resource_group" "shop" {
  name     = "shop-prod"
  location = "westeurope"
}

resource "random_password" "database" {
  length = 32
}

resource "azurerm_postgresql_flexible_server" "main" {
  name                = "shop-db"
  resource_group_name = azurerm_resource_group.shop.name
  location            = azurerm_resource_group.shop.location
  version             = "16"
  sku_name            = "GP_Standard_D2s_v3"

  administrator_login    = "shop"
  administrator_password = random_password.database.result

  geo_redundant_backup_enabled = true
}

resource "azurerm_postgresql_flexible_server_database" "orders" {
  name      = "orders"
  server_id = azurerm_postgresql_flexible_server.main.id
}

resource "azurerm_service_plan" "web" {
  name                = "shop-plan"
  resource_group_name = azurerm_resource_group.shop.name
  location            = azurerm_resource_group.shop.location
  os_type             = "Linux"
  sku_name            = "P1v3"
}

resource "azurerm_linux_web_app" "shop" {
  name                = "shop-web"
  resource_group_name = azurerm_resource_group.shop.name
  location            = azurerm_resource_group.shop.location
  service_plan_id     = azurerm_service_plan.web.id

  app_settings = {
    DB_HOST = azurerm_postgresql_flexible_server.main.fqdn
  }

  site_config {}
}
